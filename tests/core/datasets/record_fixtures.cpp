#include "tests/core/datasets/record_fixtures.h"

#include <pugixml.hpp>
#include <sstream>

#include "core/datasets/import.h"

namespace dn::test {

void writeQuotedText(const std::filesystem::path& file, std::string text) {
    std::ranges::replace(text, '\'', '"');
    writeAtomically(file, text);
}

nlohmann::json readJsonFile(const std::filesystem::path& file) { return nlohmann::json::parse(readText(file)); }

std::string readXmlElement(const std::filesystem::path& file, const char* xpath) {
    pugi::xml_document document;
    document.load_file(file.c_str());
    const pugi::xml_node node = document.select_node(xpath).node();
    if (node.empty()) throw Error(file, std::string("no element ") + xpath);
    std::ostringstream text;
    node.print(text, "", pugi::format_raw);
    return text.str();
}

Project importIntoProject(const std::filesystem::path& source, const std::filesystem::path& directory) {
    std::filesystem::create_directories(directory);
    const Project project(directory);
    const ImportPlan plan = planImport(project, source, {});
    applyImport(project, plan, false, {});
    if (const auto problems = plan.source.diagnostics->problems(); !problems.empty()) throw Error(problems.front());
    return project;
}

void editRecord(const Project& project, const std::string& name, RecordId id,
                const std::function<void(ObjectRecord&)>& edit) {
    Annotation annotation = project.readAnnotation(name);
    const ObjectPtr stored = annotation.layers.objects.findById(id);
    if (!stored) throw Error(name + " has no record " + std::to_string(id));
    const auto object = std::make_shared<ObjectRecord>(*stored);
    edit(*object);
    annotation.layers.objects.erase(id);
    annotation.layers.objects.insert(object);
    project.writeAnnotation(name, annotation, project.readSettings().classes);
}

void addRecord(const Project& project, const std::string& name, ObjectRecord object) {
    Annotation annotation = project.readAnnotation(name);
    if (!isLabeled(annotation.status))
        annotation = {ImageStatus::approved, makeUnpaintedLayers(readImageSize(project.imageFile(name)))};
    ObjectList& objects = annotation.layers.objects;
    objects.insert(std::make_shared<const ObjectRecord>(ObjectAllocator(objects).allocate(std::move(object))));
    project.writeAnnotation(name, annotation, project.readSettings().classes);
}

void eraseFirstSpan(ObjectRecord& object) {
    object.setRegion(subtractRegion(object.region, {object.region.front()}), Author::person);
}

}  // namespace dn::test
