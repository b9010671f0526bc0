#include "core/image/run_lengths.h"

#include <limits>
#include <numeric>

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

// The RLE string stores five value bits per character.
constexpr unsigned digitBits = 5;
constexpr unsigned digitMask = 0x1F;
constexpr unsigned signBit = 0x10;
constexpr unsigned continuationBit = 0x20;
constexpr unsigned firstDigit = '0';
constexpr unsigned maxValueBits = 35;

}  // namespace

RunLengths decodeRleString(std::string_view text) {
    RunLengths runs;
    for (std::size_t position = 0; position < text.size();) {
        std::int64_t value = 0;
        unsigned bits = 0;
        unsigned digit = continuationBit;
        for (; (digit & continuationBit) != 0; bits += digitBits) {
            if (position == text.size()) throw Error(i18n::tr("the RLE string is truncated"));
            digit = static_cast<unsigned char>(text[position++]) - firstDigit;
            if (digit > (continuationBit | digitMask) || bits >= maxValueBits)
                throw Error(i18n::tr("the RLE string is malformed"));
            value += std::int64_t{digit & digitMask} << bits;
        }
        if ((digit & signBit) != 0) value -= std::int64_t{1} << bits;
        if (runs.size() > 2) value += runs[runs.size() - 2];
        if (value < 0 || value > std::numeric_limits<std::uint32_t>::max())
            throw Error(i18n::tr("the RLE run length {} is out of range", value));
        runs.push_back(value);
    }
    return runs;
}

std::string encodeRleString(const RunLengths& runs) {
    std::string text;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        std::int64_t value = std::int64_t{runs[index]} - (index > 2 ? runs[index - 2] : 0);
        for (bool hasMore = true; hasMore;) {
            const unsigned digit = static_cast<unsigned>(value) & digitMask;
            value = (value - digit) / (1U << digitBits);
            hasMore = value != ((digit & signBit) != 0 ? -1 : 0);
            text += static_cast<char>(firstDigit + digit + (hasMore ? continuationBit : 0));
        }
    }
    return text;
}

void checkRunLengthSum(const RunLengths& runs, Size size) {
    const std::int64_t total = std::accumulate(runs.begin(), runs.end(), std::int64_t{0});
    if (total == size.area()) return;
    throw Error(i18n::tr("the RLE covers {} pixels instead of {}", total, size.area()));
}

RunLengths regionToRowRuns(const Region& region, const Box& box) {
    RunLengths runs;
    std::int64_t previousEnd = 0;
    for (const Span& span : region) {
        const std::int64_t start = std::int64_t{span.y - box.y0} * box.width() + span.x0 - box.x0;
        if (runs.empty() || start > previousEnd)
            runs.insert(runs.end(), {static_cast<std::uint32_t>(start - previousEnd), 0});
        runs.back() += span.x1 - span.x0;
        previousEnd = start + span.x1 - span.x0;
    }
    if (previousEnd < box.area()) runs.push_back(box.area() - previousEnd);
    return runs;
}

Region rowRunsToRegion(const RunLengths& runs, const Box& box) {
    checkRunLengthSum(runs, box.empty() ? Size{} : box.size());
    Region region;
    std::int64_t offset = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::int64_t end = offset + runs[run];
        while (run % 2 == 1 && offset < end) {
            const int x0 = box.x0 + static_cast<int>(offset % box.width());
            const int length = static_cast<int>(std::min<std::int64_t>(end - offset, box.x1 - x0));
            appendSpan(region, {box.y0 + static_cast<int>(offset / box.width()), x0, x0 + length});
            offset += length;
        }
        offset = end;
    }
    return region;
}

}  // namespace dn
