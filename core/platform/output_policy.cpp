#include "core/platform/output_policy.h"

#include <zlib.h>

#include <QtEndian>
#include <algorithm>
#include <format>
#include <fstream>
#include <vector>

#include "core/domain/tr.h"
#include "core/platform/files.h"

namespace dn {
namespace {

// The mark is a tEXt chunk directly after IHDR: "deconvnet\0<command> <input digest> <checksum>". The checksum covers
// the two fields and every byte outside the chunk, so an edit invalidates the mark even if it preserves the chunk.
constexpr std::size_t markOffset = 33;
constexpr std::size_t chunkFieldSize = 4;  // Size of each of the length, type and CRC fields.
constexpr std::string_view markPrefix{"tEXtdeconvnet\0", 14};

std::string encodeBigEndian32(std::size_t value) {
    std::string bytes(chunkFieldSize, '\0');
    qToBigEndian(static_cast<quint32>(value), bytes.data());
    return bytes;
}

std::string encodeMarkChunk(const Provenance& provenance, const std::string& unmarkedPng) {
    const std::string fields = std::format("{} {} ", provenance.command, provenance.inputDigest);
    const std::string body = std::format("{}{}{}", markPrefix, fields, computeSha256(fields + unmarkedPng));
    return encodeBigEndian32(body.size() - chunkFieldSize) + body +
           encodeBigEndian32(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::optional<Provenance> readProvenance(const std::filesystem::path& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(markOffset + chunkFieldSize + markPrefix.size(), '\0');
    if (!stream.read(bytes.data(), std::ssize(bytes)) || !bytes.ends_with(markPrefix)) return std::nullopt;

    Provenance provenance;
    std::getline(stream, provenance.command, ' ');
    std::getline(stream, provenance.inputDigest, ' ');
    bytes = readBytes(file);
    if (bytes.size() < markOffset + chunkFieldSize) return std::nullopt;
    const std::string chunk =
        bytes.substr(markOffset, 3 * chunkFieldSize + qFromBigEndian<quint32>(&bytes[markOffset]));
    bytes.erase(markOffset, chunk.size());
    if (chunk != encodeMarkChunk(provenance, bytes)) return std::nullopt;
    return provenance;
}

void requirePngExtension(const std::filesystem::path& file) {
    if (getLowercaseExtension(file) != ".png")
        throw Error(file, i18n::tr("a mask must be a PNG file; use the extension .png"));
}

std::filesystem::path resolvePath(const std::filesystem::path& path) {
    const std::filesystem::path absolute = std::filesystem::absolute(path);
    std::error_code error;
    std::filesystem::path resolved = std::filesystem::weakly_canonical(absolute, error);
    // Removing "missing/.." can expose further links.
    if (!error && std::ranges::contains(absolute, "..")) resolved = std::filesystem::weakly_canonical(resolved, error);
    if (error) resolved = absolute.lexically_normal();
    return resolved.has_filename() ? resolved : resolved.parent_path();
}

OutputPolicy::OutputPolicy(std::string command, bool overwrite) : command_(std::move(command)), overwrite_(overwrite) {}

void OutputPolicy::addInput(const std::filesystem::path& input) {
    if (input.empty()) return;
    const auto [resolved, isNew] = inputs_.insert(resolvePath(input));
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(*resolved, error);
    if (isNew && !error) inputsBySize_.emplace(size, *resolved);
}

void OutputPolicy::checkNotInput(const std::filesystem::path& output) const {
    const std::filesystem::path resolved = resolvePath(output);
    // Paths sort by component, so the inputs below `resolved` directly follow it.
    const auto next = inputs_.lower_bound(resolved);
    if (next != inputs_.end() && *next != resolved && std::ranges::mismatch(resolved, *next).in1 == resolved.end())
        throw Error(output, i18n::tr("contains the input {}; choose another output path", next->string()));

    // Bind mounts and case-insensitive file systems give one file several resolved paths.
    std::error_code ignored;
    const auto [first, last] = inputsBySize_.equal_range(std::filesystem::file_size(resolved, ignored));
    const auto isSameFile = [&](const auto& entry) {
        return std::filesystem::equivalent(entry.second, resolved, ignored);
    };
    if (inputs_.contains(resolved) || std::any_of(first, last, isSameFile))
        throw Error(output, i18n::tr("is an input, and inputs are never replaced; choose another output path"));
}

void OutputPolicy::checkFile(const std::filesystem::path& file) const {
    checkNotInput(file);
    const std::filesystem::path resolved = resolvePath(file);
    std::error_code ignored;
    if (!std::filesystem::exists(std::filesystem::symlink_status(resolved, ignored))) return;
    if (!std::filesystem::is_regular_file(resolved, ignored))
        throw Error(file, i18n::tr("exists and is not a regular file; choose another output path"));
    if (overwrite_) return;
    if (const auto provenance = readProvenance(resolved); provenance && provenance->command == command_) return;
    throw OverwriteRequired(file, i18n::tr("exists and is not an unmodified output of `{}`; choose another output "
                                           "path, or replace it with --overwrite",
                                           command_));
}

void OutputPolicy::checkFiles(std::span<const std::filesystem::path> files) const {
    std::vector<Message> conflicts;
    std::set<std::filesystem::path> resolvedFiles;
    for (const std::filesystem::path& file : files) {
        if (!resolvedFiles.insert(resolvePath(file)).second)
            throw Error(file, i18n::tr("two outputs would be written to this file; choose separate output paths"));
        try {
            checkFile(file);
        } catch (const OverwriteRequired& conflict) {
            conflicts.emplace_back(conflict.message());
        }
    }
    if (conflicts.size() == 1) throw OverwriteRequired(conflicts.front());
    if (conflicts.size() > 1)
        throw OverwriteRequired(i18n::tr("{} (the first of {} such files)", conflicts.front(), conflicts.size()));
}

void OutputPolicy::checkDirectory(const std::filesystem::path& directory, const DirectoryPredicate& isOwnOutput) const {
    const std::filesystem::path resolved = resolvePath(directory);
    std::error_code ignored;
    if (!std::filesystem::exists(std::filesystem::symlink_status(resolved, ignored))) return;
    if (!std::filesystem::is_directory(resolved, ignored))
        throw Error(directory, i18n::tr("exists already and is not a directory; choose a new or empty directory"));
    if (std::filesystem::is_empty(resolved, ignored) || (isOwnOutput && isOwnOutput(resolved))) return;
    throw Error(directory, i18n::tr("exists already and contains files that `{}` may not replace; choose a new or "
                                    "empty directory",
                                    command_));
}

void OutputPolicy::writePng(const std::filesystem::path& file, std::string png, const std::string& inputDigest) const {
    png.insert(markOffset, encodeMarkChunk({command_, inputDigest}, png));
    checkFile(file);
    writeAtomically(file, png);
}

}  // namespace dn
