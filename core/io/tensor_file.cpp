#include "core/io/tensor_file.h"

#include <QFile>
#include <QtEndian>
#include <algorithm>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/json.h"

namespace dn {
namespace {

constexpr std::size_t lengthPrefixBytes = 8;
constexpr std::uint64_t maxHeaderBytes = 100'000'000;

std::uint64_t getElementBytes(const std::string& type) {
    static const std::map<std::string, std::uint64_t> sizes{{"F64", 8}, {"I64", 8},  {"F32", 4}, {"I32", 4},
                                                            {"F16", 2}, {"BF16", 2}, {"I16", 2}, {"I8", 1},
                                                            {"U8", 1},  {"BOOL", 1}};
    const auto found = sizes.find(type);
    if (found == sizes.end()) throw Error(i18n::tr("unknown tensor type '{}'", type));
    return found->second;
}

StoredTensor parseTensorEntry(const std::string& name, const nlohmann::json& entry, std::string_view data) {
    StoredTensor tensor{entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<std::int64_t>>()};
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    if (begin > end || end > data.size())
        throw Error(i18n::tr("the file is truncated: the data_offsets of tensor '{}' are out of range", name));
    std::uint64_t expectedBytes = getElementBytes(tensor.type);
    for (const std::int64_t length : tensor.shape) {
        if (length < 0 || qMulOverflow(expectedBytes, static_cast<std::uint64_t>(length), &expectedBytes)) {
            throw Error(i18n::tr("tensor '{}' has an invalid shape", name));
        }
    }
    if (expectedBytes != end - begin)
        throw Error(i18n::tr("the shape of tensor '{}' requires {} bytes, but its data has {}", name, expectedBytes,
                             end - begin));
    tensor.bytes = data.substr(begin, expectedBytes);
    return tensor;
}

/// Whether every byte of `data` belongs to exactly one tensor, as the format requires.
bool isExactPartition(const TensorFile& contents, std::string_view data) {
    std::vector<std::pair<const char*, std::size_t>> spans;
    spans.reserve(contents.tensors.size());
    for (const auto& [name, tensor] : contents.tensors) spans.emplace_back(tensor.bytes.data(), tensor.bytes.size());
    std::ranges::sort(spans);
    for (const auto& [start, size] : spans) {
        if (start != data.data()) return false;
        data.remove_prefix(size);
    }
    return data.empty();
}

}  // namespace

TensorFile parseTensorFile(std::string_view bytes) {
    if (bytes.size() <= lengthPrefixBytes || bytes[lengthPrefixBytes] != '{')
        throw Error(i18n::tr("not a safetensors file"));
    const auto headerBytes = qFromLittleEndian<quint64>(bytes.data());
    if (headerBytes > maxHeaderBytes) throw Error(i18n::tr("not a safetensors file"));
    if (headerBytes > bytes.size() - lengthPrefixBytes) throw Error(i18n::tr("the file is truncated in its header"));
    const auto rejectFloats = [](int /*depth*/, auto /*event*/, const nlohmann::json& value) {
        if (value.is_number_float()) throw Error(i18n::tr("the header is corrupt: a size is not an integer"));
        return true;
    };
    try {
        TensorFile contents;
        const auto header = parseJson(bytes.substr(lengthPrefixBytes, headerBytes), rejectFloats);
        const std::string_view data = bytes.substr(lengthPrefixBytes + headerBytes);
        for (const auto& [name, entry] : header.items()) {
            if (name != "__metadata__") {
                contents.tensors[name] = parseTensorEntry(name, entry, data);
            } else if (!entry.is_null()) {
                entry.get_to(contents.metadata);
            }
        }
        if (!isExactPartition(contents, data))
            throw Error(i18n::tr("the tensors overlap, or do not cover the data section"));
        return contents;
    } catch (const nlohmann::json::exception& error) {
        throw Error(i18n::tr("the header is corrupt: {}", error.what()));
    }
}

TensorFile readTensorFile(const std::filesystem::path& file) {
    const auto source = std::make_shared<QFile>(file);
    if (!source->open(QIODevice::ReadOnly)) throw Error(file, source->errorString().toStdString());
    const auto size = static_cast<std::size_t>(source->size());
    if (size == 0) throw Error(file, i18n::tr("the file is empty"));
    const auto* bytes = reinterpret_cast<const char*>(source->map(0, source->size(), QFile::MapPrivateOption));
    if (bytes == nullptr) throw Error(file, source->errorString().toStdString());
    try {
        TensorFile contents = parseTensorFile({bytes, size});
        source->close();  // Frees the descriptor but keeps the mapping; thousands of files may be mapped.
        contents.storage = source;
        return contents;
    } catch (const Error& error) {
        throw Error(file, error.message());
    }
}

void writeTensorFile(const std::filesystem::path& file, const TensorFile& contents) {
    // Wider elements go first, so that every tensor is aligned with no gaps.
    std::multimap<std::uint64_t, std::string, std::greater<>> namesByElementSize;
    for (const auto& [name, tensor] : contents.tensors) namesByElementSize.emplace(getElementBytes(tensor.type), name);

    nlohmann::json header{{"__metadata__", contents.metadata}};
    std::vector<std::string_view> parts(2);
    std::size_t offset = 0;
    for (const auto& [elementSize, name] : namesByElementSize) {
        const StoredTensor& tensor = contents.tensors.at(name);
        header[name] = {
            {"dtype", tensor.type}, {"shape", tensor.shape}, {"data_offsets", {offset, offset + tensor.bytes.size()}}};
        offset += tensor.bytes.size();
        parts.push_back(tensor.bytes);
    }
    std::string headerText = header.dump();
    headerText.append((lengthPrefixBytes - headerText.size() % lengthPrefixBytes) % lengthPrefixBytes, ' ');
    std::string lengthPrefix(lengthPrefixBytes, '\0');
    qToLittleEndian<quint64>(headerText.size(), lengthPrefix.data());
    parts[0] = lengthPrefix;
    parts[1] = headerText;
    writeAtomically(file, parts);
}

}  // namespace dn
