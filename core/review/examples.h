#pragma once

#include <set>
#include <string>

#include "core/domain/similarity.h"
#include "core/project/storage/project.h"

namespace dn {

/// How labels are read as examples for a SimilarityModel.
enum class ExampleKind : std::uint8_t { objects, scribbles };

/// The labels of one project image as examples.
struct ImageExamples {
    std::string name;
    Size size;
    ExampleImage image;          ///< Without features.
    std::set<ClassId> classIds;  ///< Those of `image.labels`.

    bool empty() const { return image.labels.empty() && image.rejected.empty(); }
};

/// The most recently edited image first.
using ExampleList = std::vector<std::shared_ptr<const ImageExamples>>;

/// Unpainted pixels count as background where they are approved. As objects, each connected part of the background is a
/// rejected example; as scribbles, the background is a class like any other.
ImageExamples extractExamples(const std::string& name, Annotation annotation, const ProjectSettings& settings,
                              ExampleKind kind);

/// Whether a model can be fitted: to one object, or to scribbles of two classes.
bool hasEnoughExamples(const ExampleList& examples, ExampleKind kind);

/// Limits the number and the total area of the images, since each needs seconds of encoding and stays in memory. It
/// removes the oldest ones, except those that have the only examples of a class.
void limitExamples(ExampleList& examples);

/// Appends the examples of the most recently saved of the images `names`, and of older ones for the classes that those
/// lack. Labels that cannot be read are reported in a notice and skipped.
void appendStoredExamples(ExampleList& examples, const Project& project, const std::vector<std::string>& names,
                          const ProjectSettings& settings, ExampleKind kind, const Task& task);

}  // namespace dn
