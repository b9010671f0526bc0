#include "core/io/caffe_file.h"

#include <QtNumeric>
#include <protozero/pbf_reader.hpp>

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

using protozero::pbf_reader;

constexpr std::uint32_t makeBytesFieldTag(std::uint32_t fieldNumber) {
    return protozero::tag_and_type(fieldNumber, protozero::pbf_wire_type::length_delimited);
}

/// Protobuf tags from caffe.proto for one layer format: of the layer within the net, and of its name and blobs.
struct LayerFields {
    std::uint32_t layer;
    std::uint32_t name;
    std::uint32_t blobs;
};
constexpr LayerFields legacyLayerFields{makeBytesFieldTag(2), makeBytesFieldTag(4), makeBytesFieldTag(6)};
constexpr LayerFields currentLayerFields{makeBytesFieldTag(100), makeBytesFieldTag(1), makeBytesFieldTag(7)};

CaffeBlob parseBlob(pbf_reader message) {
    CaffeBlob blob;
    while (message.next()) {
        if (message.tag() <= 4 && message.wire_type() == protozero::pbf_wire_type::varint) {
            blob.shape.resize(4, 1);
            const auto axis = message.tag() - 1;
            blob.shape[axis] = message.get_int32();
        } else if (message.tag_and_type() == makeBytesFieldTag(5)) {
            const auto view = message.get_view();
            blob.floats = {view.data(), view.size()};
        } else if (message.tag_and_type() == makeBytesFieldTag(7)) {
            for (pbf_reader shape = message.get_message(); shape.next(1, protozero::pbf_wire_type::length_delimited);) {
                const auto lengths = shape.get_packed_int64();
                blob.shape.assign(lengths.begin(), lengths.end());
            }
        } else {
            message.skip();
        }
    }
    return blob;
}

bool hasConsistentSize(const CaffeBlob& blob) {
    std::size_t bytes = sizeof(float);
    for (const std::int64_t length : blob.shape) {
        if (length <= 0 || qMulOverflow(bytes, static_cast<std::size_t>(length), &bytes)) return false;
    }
    return bytes == blob.floats.size();
}

void parseLayer(pbf_reader message, const LayerFields& fields, CaffeNet& net) {
    std::string name;
    std::vector<CaffeBlob> blobs;
    while (message.next()) {
        if (message.tag_and_type() == fields.name) {
            name = message.get_string();
        } else if (message.tag_and_type() == fields.blobs) {
            blobs.push_back(parseBlob(message.get_message()));
            if (!hasConsistentSize(blobs.back()))
                throw Error(i18n::tr("the weight count of layer '{}' does not match its shape", name));
        } else {
            message.skip();
        }
    }
    if (!blobs.empty()) net.layers[name] = std::move(blobs);
}

}  // namespace

CaffeNet parseCaffeNet(std::string_view bytes) {
    CaffeNet net;
    try {
        for (pbf_reader message(bytes.data(), bytes.size()); message.next();) {
            const std::uint32_t field = message.tag_and_type();
            if (field == makeBytesFieldTag(1)) {
                net.name = message.get_string();
            } else if (field == legacyLayerFields.layer || field == currentLayerFields.layer) {
                parseLayer(message.get_message(),
                           field == legacyLayerFields.layer ? legacyLayerFields : currentLayerFields, net);
            } else {
                message.skip();
            }
        }
    } catch (const protozero::end_of_buffer_exception&) {
        throw Error(i18n::tr("the file is truncated, or is not a Caffe model"));
    } catch (const protozero::exception&) {
        throw Error(i18n::tr("not a Caffe model"));
    }
    if (net.layers.empty()) throw Error(i18n::tr("not a Caffe model: it has no layer with weights"));
    return net;
}

}  // namespace dn
