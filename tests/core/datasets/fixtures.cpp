#include "tests/core/datasets/fixtures.h"

#include <map>

namespace dn::test {
namespace {

void paintBox(Labels& labels, const Box& box, ClassId id, ObjectId object) {
    labels.classes.paste(LabelMap(box.size(), id), {box.x0, box.y0});
    labels.objects.paste(ObjectMap(box.size(), object), {box.x0, box.y0});
}

}  // namespace

ClassTable makeEdgeCaseClasses() {
    return {
        {0, "background", {}}, {1, "细胞 <b>", {200, 10, 10}}, {2, "no", {200, 10, 10}}, {7, "=a \"b\", c", {1, 2, 3}}};
}

Labels makeEdgeCaseLabels() {
    const Size size{41, 29};
    Labels labels{LabelMap(size), ObjectMap(size)};
    paintBox(labels, {0, 0, 15, 15}, 1, 2);
    paintBox(labels, {3, 3, 12, 12}, 0, 0);
    paintBox(labels, {6, 6, 9, 9}, 2, 1);
    paintBox(labels, {20, 2, 24, 6}, 7, 3);
    paintBox(labels, {30, 8, 34, 12}, 7, 3);
    paintBox(labels, {20, 20, 30, 29}, 1, 4);
    paintBox(labels, {30, 22, 41, 29}, 1, 300);
    paintBox(labels, {17, 17, 18, 18}, 2, 6);
    paintBox(labels, {2, 20, 3, 28}, 2, 7);
    paintBox(labels, {6, 22, 12, 26}, ignoreId, 0);
    return labels;
}

Labels makeRandomLabels(std::mt19937& rng, Size size) {
    Labels labels{LabelMap(size), ObjectMap(size)};
    const auto randomBelow = [&](int limit) { return static_cast<int>(rng() % limit); };
    for (int boxIndex = 0; boxIndex < 60; ++boxIndex) {
        const int maxSide = boxIndex < 20 ? 20 : 2;
        const Box box = Box::fromSize({1 + randomBelow(maxSide), 1 + randomBelow(maxSide)})
                            .translated(randomBelow(size.width + 4) - 4, randomBelow(size.height + 4) - 4);
        const int object = randomBelow(12);
        paintBox(labels, box, object == 0 ? 0 : makeEdgeCaseClasses()[1 + object % 3].id, object);
    }
    return labels;
}

std::filesystem::path writeTestImage(const std::filesystem::path& file, Size size) {
    Image image(size);
    std::uint8_t level = 0;
    for (Rgb& pixel : image.pixels()) pixel = {level += 7, 90, 30};
    writeImage(file, image);
    return file;
}

DatasetIndex makeDatasetIndex(const std::filesystem::path& directory,
                              const std::vector<std::pair<std::string, Labels>>& images) {
    DatasetIndex datasetIndex{.classes = makeEdgeCaseClasses()};
    for (const auto& image : images) {
        datasetIndex.items.push_back({image.first,
                                      writeTestImage(directory / image.first, image.second.classes.size()),
                                      {},
                                      [labels = image.second](Size /*size*/) { return labels; }});
    }
    return datasetIndex;
}

const DatasetFormat& getFormat(const QString& name) { return *findDatasetFormat(name.toStdString()); }

DatasetIndex openSource(const std::filesystem::path& source, const DatasetOpenOptions& options) {
    return openDatasetIndex(source, options, {});
}

ExportReport convertDataset(const std::filesystem::path& source, const std::filesystem::path& destination,
                            const QString& format) {
    return exportDataset(openSource(source), getFormat(format), destination, {});
}

Labels loadItemLabels(const DatasetIndex& datasetIndex, const std::string& name) {
    const auto item = std::ranges::find(datasetIndex.items, name, &DatasetItem::name);
    if (item == datasetIndex.items.end() || !item->loadLabels) throw Error("no labelled image " + name);
    return item->loadLabels(readImageSize(item->imageFile));
}

float readPixelIntensity(const std::filesystem::path& file, Point point) {
    std::vector<float> column;
    readIntensities(file, TiffPageMode::automatic, [&](std::span<const float> row) { column.push_back(row[point.x]); });
    return column.at(point.y);
}

bool hasSameObjectPartition(const ObjectMap& a, const ObjectMap& b) {
    if (a.size() != b.size()) return false;
    std::map<ObjectId, ObjectId> forward{{0, 0}};
    std::map<ObjectId, ObjectId> backward{{0, 0}};
    return std::ranges::equal(a.pixels(), b.pixels(), [&](ObjectId left, ObjectId right) {
        return forward.emplace(left, right).first->second == right &&
               backward.emplace(right, left).first->second == left;
    });
}

QString formatLabelMap(const LabelMap& labels) {
    QString text;
    for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x)
            text += labels.at(x, y) == ignoreId ? "#" : QString::number(labels.at(x, y));
        text += '/';
    }
    return text;
}

QString joinLines(const std::vector<std::string>& lines) {
    QStringList parts;
    for (const std::string& line : lines) parts << QString::fromStdString(line);
    return parts.join('\n');
}

QString joinLines(const std::vector<Message>& messages) {
    return QString::fromStdString(joinMessages(messages, "\n").text());
}

QString formatClassNames(const DatasetIndex& datasetIndex) {
    QStringList names;
    for (const ClassInfo& info : datasetIndex.classes)
        names << QString::number(info.id) + '=' + QString::fromStdString(info.name);
    return names.join(' ');
}

}  // namespace dn::test
