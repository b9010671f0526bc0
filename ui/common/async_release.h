#pragma once

#include <memory>

namespace dn::ui {

/// Releases `value`. If called on the GUI thread, the release happens on a background thread.
void releaseInBackground(std::shared_ptr<const void> value);

/// Like std::make_shared, for objects that may hold hundreds of megabytes. Freeing that much memory stalls the GUI, so
/// if the GUI thread drops the last reference, the object is destroyed on a background thread.
template <class T, class... Arguments>
std::shared_ptr<T> makeSharedWithAsyncRelease(Arguments&&... arguments) {
    auto owner = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    T* value = owner.get();
    return {value, [owner = std::move(owner)](T* /*value*/) mutable { releaseInBackground(std::move(owner)); }};
}

}  // namespace dn::ui
