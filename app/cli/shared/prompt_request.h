#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/model.h"

namespace dn::cli {

struct PromptRequest {
    std::filesystem::path image;
    Prompt prompt;
    std::filesystem::path output;
    std::string origin;  ///< Used in messages: the batch file and line number, or the image path.
};

/// Parses `box` as "x0,y0,x1,y1" and each point as "x,y"; `box` may be empty. Throws Error.
Prompt parsePrompt(const std::string& box, const std::vector<std::string>& include,
                   const std::vector<std::string>& exclude);

/// Parses one line of a batch file. Throws Error.
PromptRequest parsePromptRequest(const std::string& line);

/// Returns the "image" field of `line`, even if parsePromptRequest rejects the line; empty if there is none.
/// Throws Error if `line` is not valid JSON.
std::filesystem::path parseImagePath(const std::string& line);

}  // namespace dn::cli
