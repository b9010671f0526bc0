#pragma once

#include <QCoreApplication>
#include <QScrollArea>
#include <QTimer>

#include "ui/document/workspace.h"

class QCheckBox;

namespace dn::ui {

/// A form that sets the attributes of the selected objects: those that all of their classes declare, and any others
/// that they have values for.
class AttributeEditor : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(AttributeEditor)

public:
    explicit AttributeEditor(Workspace& workspace);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, fontMetrics().height()}; }

private:
    struct Field {
        AttributeDefinition definition;
        bool isDeclared = true;
        bool operator==(const Field&) const = default;
    };

    std::vector<Field> listFields() const;
    void refresh();
    void rebuildForm();
    QWidget* createControl(const AttributeDefinition& definition);
    void showValue(const AttributeDefinition& definition, QWidget& control) const;
    void commitTypedText();
    /// Nullopt removes the value.
    void setValue(const std::string& name, const std::optional<AttributeValue>& value);

    Workspace& workspace_;
    std::vector<ObjectPtr> objects_;  ///< Those that the form shows; typed text applies to them.
    std::vector<Field> fields_;
    std::vector<QWidget*> controls_;  ///< One for each field.
    QCheckBox* crowdCheckBox_ = nullptr;
    std::optional<std::pair<AttributeDefinition, QString>> typedText_;
    QTimer refreshTimer_;
};

}  // namespace dn::ui
