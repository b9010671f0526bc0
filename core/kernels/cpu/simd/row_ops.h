// Row-wise kernels: softmax, normalization, linear interpolation and addition.

namespace dn::cpu::HWY_NAMESPACE {

void softmaxRows(const float* rows, Index count, Index columns, Index rowStride, float scale, float* out) {
    constexpr float lowest = -std::numeric_limits<float>::infinity();
    const Index tailStart = columns - columns % lanes;
    const Index tailCount = columns - tailStart;
    const Vector exponentScale = broadcast(scale * log2OfE);
    for (const float* row = rows; row < rows + count * rowStride; row += rowStride, out += rowStride) {
        const Vector tail = loadPartial(row + tailStart, tailCount, lowest);
        Vector maximum = tail;
        for (Index c = 0; c < tailStart; c += lanes) maximum = hn::Max(maximum, load(row + c));
        maximum = hn::MaxOfLanes(floatTag, maximum);

        const Vector tailPower = fastExp2((tail - maximum) * exponentScale);
        Vector sum = tailPower;
        for (Index c = 0; c < tailStart; c += lanes) {
            const Vector power = fastExp2((load(row + c) - maximum) * exponentScale);
            sum += power;
            store(power, out + c);
        }
        const Vector inverseSum = broadcast(1 / sumLanes(sum));
        for (Index c = 0; c < tailStart; c += lanes) store(load(out + c) * inverseSum, out + c);
        storePartial(tailPower * inverseSum, tailCount, out + tailStart);
    }
}

void normalizeRows(const float* rows, Index count, Index columns, float epsilon, float* out) {
    const float inverseCount = 1 / static_cast<float>(columns);
    for (const float* row = rows; row < rows + count * columns; row += columns, out += columns) {
        Vector sum = broadcast(0);
        for (Index c = 0; c < columns; c += lanes) sum += loadPartial(row + c, columns - c);
        const float mean = sumLanes(sum) * inverseCount;
        Vector squaredSum = broadcast(0);
        for (Index c = 0; c < columns; c += lanes) {
            const Vector deviation = loadPartial(row + c, columns - c, mean) - broadcast(mean);
            squaredSum = hn::MulAdd(deviation, deviation, squaredSum);
        }
        const Vector scale = broadcast(1 / std::sqrt(sumLanes(squaredSum) * inverseCount + epsilon));
        for (Index c = 0; c < columns; c += lanes)
            storePartial((loadPartial(row + c, columns - c) - broadcast(mean)) * scale, columns - c, out + c);
    }
}

void interpolateRuns(const float* source, std::span<const LinearTap> taps, Index length, float* out) {
    for (const auto [low, high, weight] : taps) {
        if (length < lanes) {
            for (Index i = 0; i < length; ++i) out[i] = source[low + i] + weight * (source[high + i] - source[low + i]);
        }
        for (Index next = 0; length >= lanes && next < length; next += lanes) {
            const Index i = std::min(next, length - lanes);
            const Vector first = load(source + low + i);
            store(hn::MulAdd(broadcast(weight), load(source + high + i) - first, first), out + i);
        }
        out += length;
    }
}

void addRun(const float* addend, Index length, bool applyRelu, float* sum) {
    for (Index i = 0; i < length; i += lanes) {
        const Vector total = loadPartial(sum + i, length - i) + loadPartial(addend + i, length - i);
        storePartial(applyRelu ? relu(total) : total, length - i, sum + i);
    }
}

}  // namespace dn::cpu::HWY_NAMESPACE
