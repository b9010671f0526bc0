<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en_US">
<context>
    <name>QObject</name>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>and %n more</numerusform>
            <numerusform>and %n more</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>dn::ui::MethodPanel</name>
    <message numerus="yes">
        <source>%n classes, on %1 in %2.</source>
        <translation>
            <numerusform>%n class, on %1 in %2.</numerusform>
            <numerusform>%n classes, on %1 in %2.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>dn::ui::ReviewController</name>
    <message numerus="yes">
        <source>%n image(s) left out. %1</source>
        <translation>
            <numerusform>%n image left out. %1</numerusform>
            <numerusform>%n images left out. %1</numerusform>
        </translation>
    </message>
</context>
</TS>
