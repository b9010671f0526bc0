#pragma once

#include "core/datasets/writer.h"

namespace dn {

/// Base class for formats in which a pixel has one class and one object. It counts what flat labels cannot hold.
class RasterWriter : public DatasetWriter {
public:
    using DatasetWriter::DatasetWriter;

    void addEntry(const ExportEntry& entry) final;

protected:
    /// Like addEntry. It is not called in a preview.
    virtual void addImage(const ExportEntry& entry, Labels labels) = 0;

    /// False if the format loses the foreground pixels that belong to no object.
    virtual bool holdsClassRegions() const { return true; }

private:
    void countLosses(const ExportEntry& entry, const LabelLayers& layers) const;
};

}  // namespace dn
