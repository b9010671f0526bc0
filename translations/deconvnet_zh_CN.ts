<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>AcceptTool</name>
    <message>
        <source>Accept Objects</source>
        <translation>采纳对象</translation>
    </message>
    <message>
        <source>Click a predicted object to accept it. Right click steps through the proposals there.</source>
        <translation>单击预测出的对象即可采纳。右键单击可逐个查看该处的候选框。</translation>
    </message>
    <message>
        <source>Proposal %1, %2. Click to accept it; right click for the next.</source>
        <translation>候选框 %1，%2。单击采纳；右键单击查看下一个。</translation>
    </message>
    <message>
        <source>Check the highlighted mask, then click again to accept it.</source>
        <translation>请检查高亮的掩膜，然后再次单击以采纳。</translation>
    </message>
    <message>
        <source>Click a proposed object to accept it, or right click to reject it.</source>
        <translation>单击推荐的对象以采纳，右键单击以拒绝。</translation>
    </message>
    <message>
        <source>%1. Click to accept it, Shift+click to reject it, Ctrl+click for its whole class, right click for a proposal.</source>
        <translation>%1。单击采纳，Shift+单击拒绝，Ctrl+单击采纳整个类别，右键单击查看候选框。</translation>
    </message>
    <message>
        <source>Check the highlighted mask, then click again to reject it.</source>
        <translation>请检查高亮的掩膜，然后再次单击以拒绝。</translation>
    </message>
</context>
<context>
    <name>ApprovalDialogs</name>
    <message>
        <source>Approve</source>
        <translation>确认</translation>
    </message>
    <message>
        <source>This rectangle has a prediction, but no labels yet.</source>
        <translation>此矩形区域有预测结果，但还没有标注。</translation>
    </message>
    <message>
        <source>This image has a prediction, but no labels yet.</source>
        <translation>此图像有预测结果，但还没有标注。</translation>
    </message>
    <message>
        <source>%1 accepts the prediction and approves without asking.</source>
        <translation>使用 %1 可直接采纳预测结果并确认，不再询问。</translation>
    </message>
    <message>
        <source>Shift+drag</source>
        <translation>Shift+拖动</translation>
    </message>
    <message>
        <source>&amp;Accept the Prediction</source>
        <translation>采纳预测结果(&amp;A)</translation>
    </message>
    <message>
        <source>Approve as &amp;Empty</source>
        <translation>确认为空(&amp;E)</translation>
    </message>
    <message>
        <source>Only parts of this image are approved.</source>
        <translation>此图像只有部分区域已确认。</translation>
    </message>
    <message>
        <source>Approving all of it makes everything that is unpainted the background.</source>
        <translation>确认整张图像后，所有未涂色的部分都将成为背景。</translation>
    </message>
    <message>
        <source>&amp;Keep Just the Rectangles</source>
        <translation>只保留矩形区域(&amp;K)</translation>
    </message>
    <message>
        <source>Approve &amp;All of It</source>
        <translation>确认整张图像(&amp;A)</translation>
    </message>
    <message>
        <source>Most of the proposals are not accepted, and would become background.</source>
        <translation>大部分推荐尚未采纳，将会成为背景。</translation>
    </message>
    <message>
        <source>Approve &amp;Without Them</source>
        <translation>不采纳，直接确认(&amp;W)</translation>
    </message>
</context>
<context>
    <name>ApprovedLayer</name>
    <message>
        <source>Approved</source>
        <translation>已确认</translation>
    </message>
</context>
<context>
    <name>AttributeDialog</name>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>&amp;Add Attribute</source>
        <translation>添加属性(&amp;A)</translation>
    </message>
    <message>
        <source>The attributes of the objects of &quot;%1&quot;:</source>
        <translation>“%1”类对象的属性：</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is declared twice.</source>
        <translation>“%1”被重复声明。</translation>
    </message>
</context>
<context>
    <name>AttributeEditor</name>
    <message>
        <source>%1 (not declared by the class)</source>
        <translation>%1（该类别未声明）</translation>
    </message>
    <message>
        <source>The mask covers a group of objects, as COCO&apos;s iscrowd</source>
        <translation>掩膜覆盖一群对象，即 COCO 的 iscrowd</translation>
    </message>
    <message>
        <source>Crowd</source>
        <translation>群体</translation>
    </message>
    <message>
        <source>Set attribute</source>
        <translation>设置属性</translation>
    </message>
    <message>
        <source>%1 (default)</source>
        <translation>%1（默认）</translation>
    </message>
    <message>
        <source>(several values)</source>
        <translation>（多个值）</translation>
    </message>
    <message>
        <source>Not changed: &quot;%1&quot; must be a number, got &quot;%2&quot;.</source>
        <translation>未更改：“%1”必须是数字，实际为“%2”。</translation>
    </message>
</context>
<context>
    <name>AttributeText</name>
    <message>
        <source>crowd</source>
        <translation>群体</translation>
    </message>
</context>
<context>
    <name>BoxConversion</name>
    <message>
        <source>Convert Selected Boxes to Masks</source>
        <translation>将所选框转换为掩膜</translation>
    </message>
    <message>
        <source>Convert This &amp;Image&apos;s Boxes to Masks</source>
        <translation>将此图像的框转换为掩膜(&amp;I)</translation>
    </message>
    <message>
        <source>Convert the Pro&amp;ject&apos;s Boxes to Masks</source>
        <translation>将项目中的框转换为掩膜(&amp;J)</translation>
    </message>
    <message>
        <source>Waiting for the model…</source>
        <translation>正在等待模型…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Convert Boxes to Masks</source>
        <translation>将框转换为掩膜</translation>
    </message>
    <message>
        <source>No model that answers prompts is loaded.</source>
        <translation>未加载可处理提示的模型。</translation>
    </message>
    <message>
        <source>Convert boxes to masks</source>
        <translation>将框转换为掩膜</translation>
    </message>
    <message>
        <source>Converting box %1 of %2…</source>
        <translation>正在转换第 %1 个框，共 %2 个…</translation>
    </message>
    <message>
        <source>Converting the boxes of image %1 of %2…</source>
        <translation>正在转换第 %1 张图像的框，共 %2 张…</translation>
    </message>
    <message>
        <source>No box was converted.</source>
        <translation>未转换任何框。</translation>
    </message>
    <message>
        <source>Images with new masks to review: %1.</source>
        <translation>有新掩膜待复核的图像：%1。</translation>
    </message>
    <message>
        <source>There are no boxes without a mask.</source>
        <translation>没有缺少掩膜的框。</translation>
    </message>
    <message>
        <source>Boxes left because they are locked, hidden or empty: %1.</source>
        <translation>因锁定、隐藏或为空而未转换的框：%1。</translation>
    </message>
    <message>
        <source>Images left unchanged: %1.</source>
        <translation>未更改的图像：%1。</translation>
    </message>
</context>
<context>
    <name>BrushTool</name>
    <message>
        <source>Drag to erase. Locked and hidden classes are left alone.</source>
        <translation>拖动以擦除。已锁定和已隐藏的类别不受影响。</translation>
    </message>
    <message>
        <source>Drag to paint; right-drag erases. Hold Ctrl to start a new object beside another.</source>
        <translation>拖动以涂色；右键拖动则擦除。按住 Ctrl 可紧挨已有对象新建对象。</translation>
    </message>
    <message>
        <source>Erase</source>
        <translation>擦除</translation>
    </message>
    <message>
        <source>Brush</source>
        <translation>画笔</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source> px</source>
        <translation> 像素</translation>
    </message>
    <message>
        <source>The brush&apos;s diameter, in pixels of the image</source>
        <translation>画笔的直径，以图像像素计</translation>
    </message>
    <message>
        <source>Eraser</source>
        <translation>橡皮擦</translation>
    </message>
</context>
<context>
    <name>Choice</name>
    <message>
        <source>auto</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>edge-boxes</source>
        <translation>Edge Boxes</translation>
    </message>
    <message>
        <source>max</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>sum</source>
        <translation>求和</translation>
    </message>
    <message>
        <source>ensemble</source>
        <translation>集成</translation>
    </message>
    <message>
        <source>boxes</source>
        <translation>逐框</translation>
    </message>
    <message>
        <source>image</source>
        <translation>整图</translation>
    </message>
    <message>
        <source>mean</source>
        <translation>平均</translation>
    </message>
    <message>
        <source>product</source>
        <translation>乘积</translation>
    </message>
</context>
<context>
    <name>ClassDialogs</name>
    <message>
        <source>Name of the class:</source>
        <translation>类别名称：</translation>
    </message>
    <message>
        <source>New Class</source>
        <translation>新建类别</translation>
    </message>
    <message>
        <source>Rename Class</source>
        <translation>重命名类别</translation>
    </message>
    <message>
        <source>Rename class</source>
        <translation>重命名类别</translation>
    </message>
    <message>
        <source>Colour of the Class</source>
        <translation>类别的颜色</translation>
    </message>
    <message>
        <source>Where its pixels go</source>
        <translation>其像素的去向</translation>
    </message>
    <message>
        <source>Erase them</source>
        <translation>擦除</translation>
    </message>
    <message>
        <source>Mark them to be ignored</source>
        <translation>标为忽略</translation>
    </message>
    <message>
        <source>Merge into %1</source>
        <translation>合并到 %1</translation>
    </message>
    <message>
        <source>&quot;%1&quot; will leave the project.
Where do its pixels go, in every image?</source>
        <translation>“%1”将从项目中移除。
它在所有图像中的像素要如何处理？</translation>
    </message>
    <message>
        <source>Merge or Delete Class</source>
        <translation>合并或删除类别</translation>
    </message>
    <message>
        <source>By name: %1</source>
        <translation>按名称：%1</translation>
    </message>
    <message>
        <source>By name: added when first accepted</source>
        <translation>按名称：首次采纳时添加</translation>
    </message>
    <message>
        <source>Leave out</source>
        <translation>跳过</translation>
    </message>
    <message>
        <source>The Model&apos;s Classes</source>
        <translation>模型的类别</translation>
    </message>
    <message>
        <source>Where each of the model&apos;s classes goes when you accept it:</source>
        <translation>采纳时，模型的各个类别分别归入：</translation>
    </message>
    <message>
        <source>Map classes</source>
        <translation>映射类别</translation>
    </message>
</context>
<context>
    <name>ClassPanel</name>
    <message>
        <source>&amp;New Class…</source>
        <translation>新建类别(&amp;N)…</translation>
    </message>
    <message>
        <source>&amp;Rename…</source>
        <translation>重命名(&amp;R)…</translation>
    </message>
    <message>
        <source>Change &amp;Colour…</source>
        <translation>更改颜色(&amp;C)…</translation>
    </message>
    <message>
        <source>&amp;Merge or Delete…</source>
        <translation>合并或删除(&amp;M)…</translation>
    </message>
    <message>
        <source>Classes</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>&amp;Hide or Show</source>
        <translation>隐藏或显示(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Lock or Unlock</source>
        <translation>锁定或解锁(&amp;L)</translation>
    </message>
    <message>
        <source>Use Colours for Colour-&amp;Blind People</source>
        <translation>使用色盲友好配色(&amp;B)</translation>
    </message>
    <message>
        <source>Background, or Class 10</source>
        <translation>背景或类别 10</translation>
    </message>
    <message>
        <source>Class %1</source>
        <translation>类别 %1</translation>
    </message>
    <message>
        <source>&amp;Ignore</source>
        <translation>忽略(&amp;I)</translation>
    </message>
    <message>
        <source>Show or hide</source>
        <translation>显示或隐藏</translation>
    </message>
    <message>
        <source>Lock: no tool changes its pixels</source>
        <translation>锁定：任何工具都不会改动其像素</translation>
    </message>
    <message>
        <source>%1 (id %2)</source>
        <translation>%1（ID %2）</translation>
    </message>
    <message>
        <source>ignore</source>
        <translation>忽略</translation>
    </message>
    <message>
        <source>Pixels that training skips</source>
        <translation>训练时跳过的像素</translation>
    </message>
    <message>
        <source>&amp;Attributes…</source>
        <translation>属性(&amp;A)…</translation>
    </message>
</context>
<context>
    <name>ConfusionPage</name>
    <message>
        <source>Confusion matrix</source>
        <translation>混淆矩阵</translation>
    </message>
    <message>
        <source>Images behind the cell</source>
        <translation>此单元格对应的图像</translation>
    </message>
    <message>
        <source>%L1 px  %2</source>
        <translation>%L1 像素  %2</translation>
    </message>
    <message>
        <source>%1, with its labels</source>
        <translation>%1 及其标注</translation>
    </message>
    <message>
        <source>Validation Image</source>
        <translation>验证图像</translation>
    </message>
    <message>
        <source>The confusion matrix appears here after the first validation.</source>
        <translation>第一次验证之后，这里会显示混淆矩阵。</translation>
    </message>
    <message>
        <source>Choose a cell to list its images.</source>
        <translation>选择一个单元格可列出对应的图像。</translation>
    </message>
</context>
<context>
    <name>DecodeOptionsDialog</name>
    <message>
        <source>Pages and 16-bit Range</source>
        <translation>分页与 16 位范围</translation>
    </message>
    <message>
        <source>As the file says, or else images</source>
        <translation>依照文件，未说明则视为图像</translation>
    </message>
    <message>
        <source>Separate images</source>
        <translation>各自独立的图像</translation>
    </message>
    <message>
        <source>Channels of one image</source>
        <translation>同一图像的各通道</translation>
    </message>
    <message>
        <source>Channels are shown in red, green, blue, grey, cyan, magenta and yellow</source>
        <translation>各通道依次显示为红、绿、蓝、灰、青、品红和黄</translation>
    </message>
    <message>
        <source>The stored values that become black and white; with commas, a range for each channel</source>
        <translation>显示为黑和白的存储值；用英文逗号分隔可为每个通道分别指定范围</translation>
    </message>
    <message>
        <source>&amp;Measure the Images</source>
        <translation>测量图像(&amp;M)</translation>
    </message>
    <message>
        <source>Choose a range from a sample of the project&apos;s 16-bit images</source>
        <translation>抽样测量项目中的 16 位图像，据此选定范围</translation>
    </message>
    <message>
        <source>One range serves every 16-bit image, on screen and in training.</source>
        <translation>所有 16 位图像在显示和训练时共用一个范围。</translation>
    </message>
    <message>
        <source>The model in use was trained with %1, and the screen shows what it sees. Another range takes effect in the next training.</source>
        <translation>当前模型训练时使用的范围是 %1，屏幕显示的正是模型所见。新的范围将在下次训练时生效。</translation>
    </message>
    <message>
        <source>A TIFF&apos;s &amp;pages are</source>
        <translation>TIFF 的各页是(&amp;P)</translation>
    </message>
    <message>
        <source>16-bit &amp;range</source>
        <translation>16 位范围(&amp;R)</translation>
    </message>
    <message>
        <source>No 16-bit image was found, so no range is needed.</source>
        <translation>未发现 16 位图像，无需设置范围。</translation>
    </message>
    <message>
        <source>Pages and 16-&amp;bit Range…</source>
        <translation>分页与 16 位范围(&amp;B)…</translation>
    </message>
</context>
<context>
    <name>DefinitionRow</name>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Choice</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Flag</source>
        <translation>标志</translation>
    </message>
    <message>
        <source>Number</source>
        <translation>数字</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Choices, separated by commas</source>
        <translation>选项，以逗号分隔</translation>
    </message>
    <message>
        <source>Default</source>
        <translation>默认值</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Remove the declaration. Objects keep their values.</source>
        <translation>移除此声明。对象保留其属性值。</translation>
    </message>
    <message>
        <source>An attribute has no name.</source>
        <translation>有属性没有名称。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has no choices.</source>
        <translation>“%1”没有选项。</translation>
    </message>
    <message>
        <source>one of its choices</source>
        <translation>其选项之一</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true 或 false</translation>
    </message>
    <message>
        <source>a number from -1e9 to 1e9</source>
        <translation>-1e9 到 1e9 之间的数字</translation>
    </message>
    <message>
        <source>The default of &quot;%1&quot; must be %2, got &quot;%3&quot;.</source>
        <translation>“%1”的默认值必须是%2，实际为“%3”。</translation>
    </message>
</context>
<context>
    <name>EditFailureBanner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Clear this list of failed edits</source>
        <translation>清除这份失败编辑的列表</translation>
    </message>
    <message>
        <source>…and %1 more</source>
        <translation>…及另外 %1 项</translation>
    </message>
</context>
<context>
    <name>ExamplesPage</name>
    <message>
        <source>Training examples</source>
        <translation>训练样本</translation>
    </message>
    <message>
        <source>What the network learns from appears here once the run has started.</source>
        <translation>任务开始后，这里会显示网络用来学习的样本。</translation>
    </message>
</context>
<context>
    <name>FillTool</name>
    <message>
        <source>Fill</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>Click inside a painted outline, or on any area, to fill it. Right click erases the area.</source>
        <translation>在已涂色的轮廓内或任意区域上单击即可填充。右键单击则擦除该区域。</translation>
    </message>
</context>
<context>
    <name>ImageCommands</name>
    <message>
        <source>Nothing was approved: the image is still loading.</source>
        <translation>未确认任何内容：图像仍在加载。</translation>
    </message>
    <message>
        <source>%1 will be approved after its queued edits.</source>
        <translation>%1 将在排队的编辑完成后确认。</translation>
    </message>
    <message>
        <source>Approved %1</source>
        <translation>已确认 %1</translation>
    </message>
    <message>
        <source>Approved %1, the last image in the list.</source>
        <translation>已确认 %1，这是列表中的最后一张图像。</translation>
    </message>
    <message>
        <source>Replace Labels</source>
        <translation>替换标注</translation>
    </message>
    <message>
        <source>Replace your labels with the prediction shown?</source>
        <translation>用所显示的预测替换您的标注？</translation>
    </message>
    <message>
        <source>&amp;Replace</source>
        <translation>替换(&amp;R)</translation>
    </message>
    <message>
        <source>Accept One &amp;Class</source>
        <translation>采纳一个类别(&amp;C)</translation>
    </message>
    <message>
        <source>Nothing is predicted here</source>
        <translation>此处没有预测结果</translation>
    </message>
    <message>
        <source>&amp;Previous Image</source>
        <translation>上一张图像(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Next Image</source>
        <translation>下一张图像(&amp;N)</translation>
    </message>
    <message>
        <source>Accept the &amp;Whole Prediction</source>
        <translation>采纳全部预测结果(&amp;W)</translation>
    </message>
    <message>
        <source>Accept prediction</source>
        <translation>采纳预测</translation>
    </message>
    <message>
        <source>&amp;Replace My Labels with the Prediction</source>
        <translation>用预测结果替换我的标注(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Approve and Advance</source>
        <translation>确认并转到下一张(&amp;A)</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>确认</translation>
    </message>
    <message>
        <source>Accept, Approve and Advance</source>
        <translation>采纳、确认并转到下一张</translation>
    </message>
    <message>
        <source>Withdraw Approval</source>
        <translation>撤回确认</translation>
    </message>
</context>
<context>
    <name>ImageItemDelegate</name>
    <message>
        <source>Partly approved</source>
        <translation>部分确认</translation>
    </message>
    <message>
        <source>Not saved</source>
        <translation>未保存</translation>
    </message>
</context>
<context>
    <name>ImagePanel</name>
    <message>
        <source>Find by name</source>
        <translation>按名称查找</translation>
    </message>
    <message>
        <source>List only the images whose names hold this text</source>
        <translation>只列出名称中含有此文本的图像</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>排序</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>To do</source>
        <translation>待处理</translation>
    </message>
    <message>
        <source>Which images are listed</source>
        <translation>列出哪些图像</translation>
    </message>
    <message>
        <source>By name</source>
        <translation>按名称</translation>
    </message>
    <message>
        <source>By doubt</source>
        <translation>按不确定度</translation>
    </message>
    <message>
        <source>By conflict</source>
        <translation>按冲突</translation>
    </message>
    <message>
        <source>By doubt: where the model is least sure.
By conflict: where it most contradicts your labels.</source>
        <translation>按不确定度：模型最没把握的排在前面。
按冲突：与你的标注最矛盾的排在前面。</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>%L1 of %L2 approved</source>
        <translation>已确认 %L1 / %L2</translation>
    </message>
    <message>
        <source>No image matches. Clear the name, or choose All.</source>
        <translation>没有匹配的图像。请清空名称，或选择“全部”。</translation>
    </message>
</context>
<context>
    <name>ImageStatus</name>
    <message>
        <source>Untouched</source>
        <translation>未处理</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>已预测</translation>
    </message>
    <message>
        <source>In progress</source>
        <translation>标注中</translation>
    </message>
    <message>
        <source>Approved</source>
        <translation>已确认</translation>
    </message>
</context>
<context>
    <name>ImportExportCommands</name>
    <message>
        <source>&amp;Import Labels…</source>
        <translation>导入标注(&amp;I)…</translation>
    </message>
    <message>
        <source>&amp;Export Labels…</source>
        <translation>导出标注(&amp;E)…</translation>
    </message>
</context>
<context>
    <name>LogPage</name>
    <message>
        <source>What the trainer prints appears here.</source>
        <translation>这里会显示训练程序的输出。</translation>
    </message>
</context>
<context>
    <name>NoticeBox</name>
    <message>
        <source>Relink or drop the labels whose image is missing</source>
        <translation>重新关联或移除图像缺失的标注</translation>
    </message>
    <message>
        <source>These subdirectories are separate projects, so their images are not listed here</source>
        <translation>这些子目录是独立的项目，因此其图像不在此列出</translation>
    </message>
    <message>
        <source>Orphaned Labels (%L1)…</source>
        <translation>孤立标注（%L1）…</translation>
    </message>
    <message>
        <source>Open Nested Project (%L1)</source>
        <translation>打开嵌套项目（%L1）</translation>
    </message>
    <message>
        <source>The dataset&apos;s labels are not shown. %1</source>
        <translation>未显示数据集的标注。%1</translation>
    </message>
    <message>
        <source>Dataset: %1. Your edits leave its files unchanged.</source>
        <translation>数据集：%1。您的编辑不会更改其文件。</translation>
    </message>
    <message>
        <source>Problems: %L1. The first: %2</source>
        <translation>问题：%L1 个。第一个：%2</translation>
    </message>
</context>
<context>
    <name>ObjectCommands</name>
    <message>
        <source>Select &amp;All Objects</source>
        <translation>选择所有对象(&amp;A)</translation>
    </message>
    <message>
        <source>Cu&amp;t</source>
        <translation>剪切(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Paste</source>
        <translation>粘贴(&amp;P)</translation>
    </message>
    <message>
        <source>Delete Objects</source>
        <translation>删除对象</translation>
    </message>
    <message>
        <source>Delete objects</source>
        <translation>删除对象</translation>
    </message>
    <message>
        <source>Merge Objects</source>
        <translation>合并对象</translation>
    </message>
    <message>
        <source>Convert to Pol&amp;ygon</source>
        <translation>转换为多边形(&amp;Y)</translation>
    </message>
    <message>
        <source>Bring to &amp;Front</source>
        <translation>置于顶层(&amp;F)</translation>
    </message>
    <message>
        <source>Bring to front</source>
        <translation>置于顶层</translation>
    </message>
    <message>
        <source>&amp;Raise</source>
        <translation>上移一层(&amp;R)</translation>
    </message>
    <message>
        <source>Raise</source>
        <translation>上移一层</translation>
    </message>
    <message>
        <source>Lo&amp;wer</source>
        <translation>下移一层(&amp;W)</translation>
    </message>
    <message>
        <source>Lower</source>
        <translation>下移一层</translation>
    </message>
    <message>
        <source>Send to &amp;Back</source>
        <translation>置于底层(&amp;B)</translation>
    </message>
    <message>
        <source>Send to back</source>
        <translation>置于底层</translation>
    </message>
    <message>
        <source>&amp;Hide or Show</source>
        <translation>隐藏或显示(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Lock or Unlock</source>
        <translation>锁定或解锁(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Show All Objects</source>
        <translation>显示所有对象(&amp;S)</translation>
    </message>
    <message>
        <source>Objects copied: %1</source>
        <translation>已复制的对象：%1</translation>
    </message>
    <message>
        <source>Cut objects</source>
        <translation>剪切对象</translation>
    </message>
    <message>
        <source>Merge objects</source>
        <translation>合并对象</translation>
    </message>
    <message>
        <source>Tiny holes and fragments that the polygon omits: %1. Undo restores them.</source>
        <translation>多边形省略的微小孔洞和碎片：%1。撤销可将其恢复。</translation>
    </message>
    <message>
        <source>Convert to polygon</source>
        <translation>转换为多边形</translation>
    </message>
    <message>
        <source>Overlap Objects</source>
        <translation>对象可重叠</translation>
    </message>
    <message>
        <source>Colour by Object</source>
        <translation>按对象着色</translation>
    </message>
</context>
<context>
    <name>ObjectCorrection</name>
    <message>
        <source>There is no object here to correct.</source>
        <translation>此处没有可修正的对象。</translation>
    </message>
</context>
<context>
    <name>ObjectCountTable</name>
    <message>
        <source>Objects in this image</source>
        <translation>此图像中的对象</translation>
    </message>
    <message>
        <source>How many objects this image has, in your labels and in the prediction</source>
        <translation>此图像在你的标注和预测结果中各有多少个对象</translation>
    </message>
    <message>
        <source>Objects</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>Labelled</source>
        <translation>已标注</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>已预测</translation>
    </message>
</context>
<context>
    <name>ObjectMenu</name>
    <message>
        <source>Relabel As</source>
        <translation>类别改为</translation>
    </message>
    <message>
        <source>Z-Order</source>
        <translation>层级</translation>
    </message>
</context>
<context>
    <name>ObjectPanel</name>
    <message>
        <source>Objects</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>Which objects to list</source>
        <translation>要列出的对象</translation>
    </message>
    <message>
        <source>All objects</source>
        <translation>所有对象</translation>
    </message>
    <message>
        <source>Drawn by a model</source>
        <translation>由模型绘制</translation>
    </message>
    <message>
        <source>Without a mask</source>
        <translation>没有掩膜</translation>
    </message>
    <message>
        <source>Hidden or locked</source>
        <translation>已隐藏或锁定</translation>
    </message>
    <message>
        <source>No objects</source>
        <translation>没有对象</translation>
    </message>
</context>
<context>
    <name>OpenRequest</name>
    <message>
        <source>no such file or directory</source>
        <translation>没有此文件或目录</translation>
    </message>
</context>
<context>
    <name>OrphanDialog</name>
    <message>
        <source>Relink</source>
        <translation>重新关联</translation>
    </message>
    <message>
        <source>Drop</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Orphaned Labels</source>
        <translation>孤立标注</translation>
    </message>
    <message>
        <source>Labels whose image is missing</source>
        <translation>图像缺失的标注</translation>
    </message>
    <message>
        <source>Unlabeled images of the same size</source>
        <translation>尺寸相同的未标注图像</translation>
    </message>
    <message>
        <source>Give the selected labels to the selected image</source>
        <translation>将所选标注关联到所选图像</translation>
    </message>
    <message>
        <source>Move the selected labels to .deconvnet/replaced</source>
        <translation>将所选标注移至 .deconvnet/replaced</translation>
    </message>
    <message>
        <source>The labels now belong to %1.</source>
        <translation>这些标注现已属于 %1。</translation>
    </message>
    <message>
        <source>The labels were moved to %1.</source>
        <translation>标注已移至 %1。</translation>
    </message>
    <message>
        <source>Nothing was changed, because the latest edits are not saved yet.</source>
        <translation>最新的编辑尚未保存，因此未作任何更改。</translation>
    </message>
</context>
<context>
    <name>OutputConfirmation</name>
    <message>
        <source>Replace the File</source>
        <translation>替换文件</translation>
    </message>
    <message>
        <source>%1 already exists. Replace it?</source>
        <translation>%1 已存在。要替换吗？</translation>
    </message>
    <message>
        <source>&amp;Replace</source>
        <translation>替换(&amp;R)</translation>
    </message>
    <message>
        <source>Not saved</source>
        <translation>未保存</translation>
    </message>
</context>
<context>
    <name>PathRow</name>
    <message>
        <source>Browse for it</source>
        <translation>浏览并选择</translation>
    </message>
</context>
<context>
    <name>PolygonTool</name>
    <message>
        <source>Polygon</source>
        <translation>多边形</translation>
    </message>
    <message>
        <source>Click the corners, or drag along the outline. Begin with Shift to cut a hole.</source>
        <translation>单击各个顶点，或沿轮廓拖动。起笔时按住 Shift 可挖孔。</translation>
    </message>
    <message>
        <source>Click the first corner, double-click or press %1 to finish. Right click takes a corner back.</source>
        <translation>单击第一个顶点、双击或按 %1 完成。右键单击撤回一个顶点。</translation>
    </message>
    <message>
        <source>Cut hole</source>
        <translation>挖孔</translation>
    </message>
</context>
<context>
    <name>PolylineTool</name>
    <message>
        <source>Polyline</source>
        <translation>折线</translation>
    </message>
    <message>
        <source>Click or drag along a thin object. Ctrl+click a line that you traced to edit it.</source>
        <translation>沿细长对象单击或拖动。Ctrl+单击已描的线可以编辑它。</translation>
    </message>
    <message>
        <source>Drag a point to move it, or the line to add one; right click removes one. %1 finishes.</source>
        <translation>拖动点可移动它，拖动线可添加点；右键单击删除点。按 %1 完成。</translation>
    </message>
    <message>
        <source>Edit polyline</source>
        <translation>编辑折线</translation>
    </message>
    <message>
        <source>There is no traced line here.</source>
        <translation>此处没有已描的线。</translation>
    </message>
    <message>
        <source>Width</source>
        <translation>宽度</translation>
    </message>
    <message>
        <source> px</source>
        <translation> 像素</translation>
    </message>
    <message>
        <source>The line&apos;s width, in pixels of the image</source>
        <translation>线的宽度，以图像像素计</translation>
    </message>
    <message>
        <source>This line or its class is locked or hidden.</source>
        <translation>这条线或其类别已锁定或隐藏。</translation>
    </message>
</context>
<context>
    <name>PreviewPage</name>
    <message>
        <source>Predictions on validation images</source>
        <translation>验证图像上的预测结果</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Go back through the run&apos;s validations</source>
        <translation>回看此任务的历次验证</translation>
    </message>
    <message>
        <source>Step %L1: mean IoU %L2</source>
        <translation>第 %L1 步：平均 IoU %L2</translation>
    </message>
    <message>
        <source>Predictions appear here after the first validation.</source>
        <translation>第一次验证之后，这里会显示预测结果。</translation>
    </message>
    <message>
        <source>%1: labels</source>
        <translation>%1：标注</translation>
    </message>
    <message>
        <source>prediction</source>
        <translation>预测</translation>
    </message>
</context>
<context>
    <name>PromptEdits</name>
    <message>
        <source>The provisional mask was stored instead.</source>
        <translation>已改为保存临时掩膜。</translation>
    </message>
    <message>
        <source>The prompt failed: %1</source>
        <translation>提示失败：%1</translation>
    </message>
    <message>
        <source>No object was found.</source>
        <translation>未找到对象。</translation>
    </message>
    <message>
        <source>Add object</source>
        <translation>添加对象</translation>
    </message>
    <message>
        <source>Most of the mask lies on other objects, so only the rest was added.</source>
        <translation>掩膜大部分位于其他对象上，因此只添加了其余部分。</translation>
    </message>
    <message>
        <source>Correct object</source>
        <translation>修正对象</translation>
    </message>
</context>
<context>
    <name>PromptModelStatus</name>
    <message>
        <source>Loading SAM…</source>
        <translation>正在加载 SAM…</translation>
    </message>
    <message>
        <source>SAM could not be downloaded</source>
        <translation>无法下载 SAM</translation>
    </message>
    <message>
        <source>SAM could not be loaded</source>
        <translation>无法加载 SAM</translation>
    </message>
    <message>
        <source>Loading SAM… %1%</source>
        <translation>正在加载 SAM… %1%</translation>
    </message>
    <message>
        <source>Prompts use the segmentation model&apos;s decoder instead.</source>
        <translation>提示改由分割模型的解码器处理。</translation>
    </message>
    <message>
        <source>Use SAM for Prompts</source>
        <translation>使用 SAM 处理提示</translation>
    </message>
</context>
<context>
    <name>PromptTool</name>
    <message>
        <source>Box and Clicks</source>
        <translation>框选与点击</translation>
    </message>
    <message>
        <source>Drag a box around an object, or click on it. Stripes are predicted: %1 accepts them.</source>
        <translation>拖动框选对象，或在对象上单击。条纹表示预测结果：按 %1 采纳。</translation>
    </message>
    <message>
        <source>No object was found. Click on it, or draw another box.</source>
        <translation>未找到对象。请在对象上单击，或重新框选。</translation>
    </message>
    <message>
        <source>%1 accepts, %2 cancels. Click to include, right-click to exclude. A digit picks the class.</source>
        <translation>按 %1 采纳，按 %2 取消。单击纳入，右键单击排除。按数字键选择类别。</translation>
    </message>
    <message>
        <source>Add object</source>
        <translation>添加对象</translation>
    </message>
    <message>
        <source>Finding the object… %1 queues it, so that you can go on.</source>
        <translation>正在查找对象…按 %1 将其加入队列，即可继续操作。</translation>
    </message>
    <message>
        <source>%1: the object was not added, because the image was closed.</source>
        <translation>%1：图像已关闭，对象未添加。</translation>
    </message>
    <message>
        <source>Next Candidate Mask</source>
        <translation>下一个候选掩膜</translation>
    </message>
    <message>
        <source>Accept Boxes on Release</source>
        <translation>松开鼠标即采纳框</translation>
    </message>
    <message>
        <source>Drag a box around an object: it is accepted on release. %1 turns this off.</source>
        <translation>拖动框选对象，松开即采纳。按 %1 关闭此模式。</translation>
    </message>
    <message>
        <source>Candidate %1 of %2: press %3 for the next. %4 accepts. Click to include, right-click to exclude.</source>
        <translation>候选 %1/%2：按 %3 查看下一个。按 %4 采纳。单击纳入，右键单击排除。</translation>
    </message>
    <message>
        <source>There is no other candidate mask.</source>
        <translation>没有其他候选掩膜。</translation>
    </message>
    <message>
        <source>Drag a box around an object, or click on it. Ctrl+click corrects one. %1 approves the image.</source>
        <translation>拖动框选对象，或单击它。Ctrl+单击可修正对象。按 %1 确认此图像。</translation>
    </message>
    <message>
        <source>Correcting an object: click to include, right-click to exclude. %1 accepts, %2 cancels.</source>
        <translation>正在修正对象：单击纳入，右键单击排除。按 %1 采纳，按 %2 取消。</translation>
    </message>
</context>
<context>
    <name>QObject</name>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>及另外 %n 个</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>RectangleTool</name>
    <message>
        <source>Approve a Rectangle</source>
        <translation>确认矩形区域</translation>
    </message>
    <message>
        <source>Approve the &amp;Visible Part</source>
        <translation>确认可见部分(&amp;V)</translation>
    </message>
    <message>
        <source>Drag around a part that is fully labelled: training ignores all else in this image. Right click withdraws one.</source>
        <translation>拖动框选已完整标注的部分：训练时忽略此图像的其余部分。右键单击撤回一个矩形。</translation>
    </message>
    <message>
        <source>Withdraw rectangle</source>
        <translation>撤回矩形</translation>
    </message>
    <message>
        <source>All of this image is approved already.</source>
        <translation>整张图像都已确认。</translation>
    </message>
    <message>
        <source>Approve rectangle</source>
        <translation>确认矩形</translation>
    </message>
</context>
<context>
    <name>SelectTool</name>
    <message>
        <source>Select Objects</source>
        <translation>选择对象</translation>
    </message>
    <message>
        <source>Click an object, and again for the one beneath. Shift+click or drag a rectangle for more.</source>
        <translation>单击选择对象，再次单击选择其下方的对象。Shift+单击或拖出矩形可选择更多。</translation>
    </message>
    <message>
        <source>Drag the object, a vertex, or a midpoint to add one. Right-click deletes a vertex.</source>
        <translation>拖动对象或顶点，拖动中点可添加顶点。右键单击删除顶点。</translation>
    </message>
    <message>
        <source>Drag the object or a handle. Right-click for more.</source>
        <translation>拖动对象或控制点。右键单击查看更多命令。</translation>
    </message>
    <message>
        <source>Selected: %1. Drag to move, choose a class to relabel, or right-click for more.</source>
        <translation>已选择：%1。拖动可移动，选择类别可重新标注，右键单击查看更多命令。</translation>
    </message>
    <message>
        <source>Move objects</source>
        <translation>移动对象</translation>
    </message>
</context>
<context>
    <name>ShortcutsDialog</name>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>No Key</source>
        <translation>清除快捷键</translation>
    </message>
    <message>
        <source>Leave the chosen command without a key</source>
        <translation>不为所选命令设置快捷键</translation>
    </message>
    <message>
        <source>Commands</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>New key</source>
        <translation>新快捷键</translation>
    </message>
    <message>
        <source>Press the key for the chosen command</source>
        <translation>请按下要用于所选命令的键</translation>
    </message>
    <message>
        <source>Mouse</source>
        <translation>鼠标</translation>
    </message>
    <message>
        <source>Zoom</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>Wheel</source>
        <translation>滚轮</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>平移</translation>
    </message>
    <message>
        <source>Space+drag, middle drag, Ctrl+arrows</source>
        <translation>空格+拖动、中键、Ctrl+方向键</translation>
    </message>
    <message>
        <source>Move the cursor without a mouse</source>
        <translation>不用鼠标移动光标</translation>
    </message>
    <message>
        <source>Arrows, Shift+arrows</source>
        <translation>方向键、Shift+方向键</translation>
    </message>
    <message>
        <source>Click or drag at the cursor</source>
        <translation>在光标处单击或拖动</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>空格</translation>
    </message>
    <message>
        <source>Include in the mask</source>
        <translation>纳入掩膜</translation>
    </message>
    <message>
        <source>Click</source>
        <translation>单击</translation>
    </message>
    <message>
        <source>Exclude from the mask</source>
        <translation>从掩膜中排除</translation>
    </message>
    <message>
        <source>Right click, Shift+click</source>
        <translation>右键单击、Shift+单击</translation>
    </message>
    <message>
        <source>Changed.</source>
        <translation>已更改。</translation>
    </message>
    <message>
        <source>Changed. &quot;%1&quot; has lost that key.</source>
        <translation>已更改。“%1”不再使用该键。</translation>
    </message>
    <message>
        <source>Click a command, or choose it and press Tab; then press its new key.</source>
        <translation>单击一条命令（或选中后按 Tab），然后按下新的快捷键。</translation>
    </message>
</context>
<context>
    <name>SimilarityBar</name>
    <message>
        <source>Similarity threshold</source>
        <translation>相似度阈值</translation>
    </message>
    <message>
        <source>Lower it to propose more objects</source>
        <translation>调低可推荐更多对象</translation>
    </message>
    <message>
        <source>Threshold %L1</source>
        <translation>阈值 %L1</translation>
    </message>
    <message>
        <source>Propose More Objects</source>
        <translation>推荐更多对象</translation>
    </message>
    <message>
        <source>Propose Fewer Objects</source>
        <translation>推荐更少对象</translation>
    </message>
    <message>
        <source>Loading the image encoder…</source>
        <translation>正在加载图像编码器…</translation>
    </message>
    <message>
        <source>There are no examples yet. Label a few objects, and others like them are proposed.</source>
        <translation>还没有样本。标注几个对象后，将推荐与其相似的对象。</translation>
    </message>
    <message>
        <source>Paint strokes of at least two classes, such as a class and the background (%1).</source>
        <translation>请至少为两个类别画几笔，例如一个类别和背景（%1）。</translation>
    </message>
    <message>
        <source>This image is approved, so nothing is proposed for it.</source>
        <translation>此图像已确认，因此不作推荐。</translation>
    </message>
    <message>
        <source>Encoding the images… You can go on labelling.</source>
        <translation>正在编码图像… 可以继续标注。</translation>
    </message>
    <message>
        <source>Learning from your labels…</source>
        <translation>正在从标注中学习…</translation>
    </message>
    <message>
        <source>Nothing is proposed: %1</source>
        <translation>无法推荐：%1</translation>
    </message>
    <message>
        <source>Paint where the class map is wrong. %1 accepts it.</source>
        <translation>请在类别图有误之处涂画。按 %1 采纳。</translation>
    </message>
    <message>
        <source>No more similar objects. Lower the threshold, or label another example.</source>
        <translation>没有更多相似对象。请调低阈值，或再标注一个样本。</translation>
    </message>
    <message>
        <source>Similar objects: %L1. %2 accepts all of them.</source>
        <translation>相似对象：%L1 个。按 %2 全部采纳。</translation>
    </message>
    <message>
        <source>%1 finds the other objects like these.</source>
        <translation>按 %1 可查找与这些相似的其他对象。</translation>
    </message>
    <message>
        <source>&amp;Find Similar Objects</source>
        <translation>查找相似对象(&amp;F)</translation>
    </message>
    <message>
        <source>Find similar</source>
        <translation>查找相似</translation>
    </message>
    <message>
        <source>&amp;Live Class Map</source>
        <translation>实时类别图(&amp;L)</translation>
    </message>
</context>
<context>
    <name>SnapTool</name>
    <message>
        <source>Snap to Edges</source>
        <translation>吸附到边缘</translation>
    </message>
    <message>
        <source>Click a roughly painted object to move its outline onto the edges nearby.</source>
        <translation>单击粗略涂出的对象，使其轮廓贴合附近的边缘。</translation>
    </message>
    <message>
        <source>Snap to edges</source>
        <translation>吸附到边缘</translation>
    </message>
</context>
<context>
    <name>SplitTool</name>
    <message>
        <source>Split</source>
        <translation>拆分</translation>
    </message>
    <message>
        <source>Drag right across an object to split it. No pixel is lost.</source>
        <translation>拖动划过整个对象即可将其拆分，不会丢失任何像素。</translation>
    </message>
    <message>
        <source>Nothing was split: drag from one side of a labelled object to the other.</source>
        <translation>未拆分任何对象：请从已标注对象的一侧拖到另一侧。</translation>
    </message>
</context>
<context>
    <name>StageCommands</name>
    <message>
        <source>Save Predicted &amp;Mask…</source>
        <translation>保存预测掩膜(&amp;M)…</translation>
    </message>
    <message>
        <source>Save Predicted O&amp;verlay…</source>
        <translation>保存预测叠加图(&amp;V)…</translation>
    </message>
    <message>
        <source>Save View as &amp;Picture…</source>
        <translation>将视图保存为图片(&amp;P)…</translation>
    </message>
</context>
<context>
    <name>SuggestionTags</name>
    <message>
        <source>%1?</source>
        <translation>%1？</translation>
    </message>
</context>
<context>
    <name>VertexEditor</name>
    <message>
        <source>Resize box</source>
        <translation>调整框的大小</translation>
    </message>
    <message>
        <source>Move vertex</source>
        <translation>移动顶点</translation>
    </message>
    <message>
        <source>Add vertex</source>
        <translation>添加顶点</translation>
    </message>
    <message>
        <source>Delete vertex</source>
        <translation>删除顶点</translation>
    </message>
    <message>
        <source>an earlier edit has changed the vertices of object %1</source>
        <translation>先前的编辑已更改对象 %1 的顶点</translation>
    </message>
    <message>
        <source>The polygon stopped at another object, and is now a mask. Undo and turn on Overlap Objects to keep its vertices.</source>
        <translation>多边形止于另一个对象，现已变为掩膜。若要保留顶点，请撤销并开启“对象可重叠”。</translation>
    </message>
</context>
<context>
    <name>View</name>
    <message>
        <source>Only in %1</source>
        <translation>仅见于%1</translation>
    </message>
    <message>
        <source>Another class</source>
        <translation>类别不同</translation>
    </message>
    <message>
        <source>Labels</source>
        <translation>标注</translation>
    </message>
    <message>
        <source>Your labels, with the prediction in stripes</source>
        <translation>你的标注；预测结果以条纹显示</translation>
    </message>
    <message>
        <source>Image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>The image alone</source>
        <translation>仅显示图像</translation>
    </message>
    <message>
        <source>Boxes</source>
        <translation>候选框</translation>
    </message>
    <message>
        <source>The proposal boxes, with their objectness</source>
        <translation>候选框及其目标性得分</translation>
    </message>
    <message>
        <source>Box mask</source>
        <translation>单框掩膜</translation>
    </message>
    <message>
        <source>What the network made of the selected box</source>
        <translation>网络对所选候选框的输出</translation>
    </message>
    <message>
        <source>Aggregate</source>
        <translation>聚合</translation>
    </message>
    <message>
        <source>All the boxes&apos; scores, combined</source>
        <translation>所有候选框得分的合并结果</translation>
    </message>
    <message>
        <source>Whole image</source>
        <translation>整图</translation>
    </message>
    <message>
        <source>The map of the image seen at once</source>
        <translation>一次处理整张图像得到的得分图</translation>
    </message>
    <message>
        <source>Ensemble</source>
        <translation>集成</translation>
    </message>
    <message>
        <source>The mean of the two maps</source>
        <translation>两张得分图的平均</translation>
    </message>
    <message>
        <source>CRF</source>
        <translation>CRF</translation>
    </message>
    <message>
        <source>The result, refined by the dense CRF</source>
        <translation>经全连接 CRF 细化的结果</translation>
    </message>
</context>
<context>
    <name>WandTool</name>
    <message>
        <source>Magic Wand</source>
        <translation>魔棒</translation>
    </message>
    <message>
        <source>Click an area of one colour. Drag right or left to take in more or less.</source>
        <translation>单击颜色一致的区域。向右或向左拖动可扩大或缩小范围。</translation>
    </message>
    <message>
        <source>%1 accepts, and so does a click on the next object. Shift+click adds an area; %2 and %3 change the tolerance.</source>
        <translation>按 %1 或单击下一个对象即可采纳。Shift+单击添加区域；按 %2 和 %3 调整容差。</translation>
    </message>
    <message>
        <source>Magic wand</source>
        <translation>魔棒</translation>
    </message>
    <message>
        <source>Tolerance</source>
        <translation>容差</translation>
    </message>
    <message>
        <source>How far a pixel may differ from the clicked one, of 255 levels</source>
        <translation>像素与所单击像素之间允许的差异，按 255 级计</translation>
    </message>
</context>
<context>
    <name>dn::ui::ActionRegistry</name>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Image</source>
        <translation>图像(&amp;I)</translation>
    </message>
    <message>
        <source>&amp;Tools</source>
        <translation>工具(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Classes</source>
        <translation>类别(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Model</source>
        <translation>模型(&amp;M)</translation>
    </message>
    <message>
        <source>T&amp;rain</source>
        <translation>训练(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Enter</source>
        <translation>回车</translation>
    </message>
    <message>
        <source>&amp;Objects</source>
        <translation>对象(&amp;O)</translation>
    </message>
</context>
<context>
    <name>dn::ui::AutoSaver</name>
    <message>
        <source>the directory already contains a project</source>
        <translation>该目录已包含一个项目</translation>
    </message>
</context>
<context>
    <name>dn::ui::BoxList</name>
    <message>
        <source>Reset boxes</source>
        <translation>重置候选框</translation>
    </message>
    <message>
        <source>Boxes</source>
        <translation>候选框</translation>
    </message>
    <message>
        <source>Add boxes to the aggregate, from the largest to the smallest</source>
        <translation>按从大到小的顺序将候选框加入聚合</translation>
    </message>
    <message>
        <source>Largest boxes</source>
        <translation>最大的候选框</translation>
    </message>
    <message>
        <source>Largest %1</source>
        <translation>最大的 %1 个</translation>
    </message>
    <message>
        <source>Go back to the boxes as they were proposed</source>
        <translation>恢复为最初生成的候选框</translation>
    </message>
    <message>
        <source>All sizes</source>
        <translation>所有大小</translation>
    </message>
    <message>
        <source>These are one tile&apos;s boxes. Edits change its stages, not the prediction that you accept.</source>
        <translation>这些是一个图块的候选框。编辑只改变该图块的各阶段，不影响你采纳的预测结果。</translation>
    </message>
    <message>
        <source>The boxes are listed here once the image is segmented.</source>
        <translation>图像分割完成后，这里会列出候选框。</translation>
    </message>
</context>
<context>
    <name>dn::ui::BoxPanel</name>
    <message>
        <source>Accept mask</source>
        <translation>采纳掩膜</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>The class whose scores the heat map shows</source>
        <translation>热力图显示哪个类别的得分</translation>
    </message>
    <message>
        <source>Heat map</source>
        <translation>热力图</translation>
    </message>
    <message>
        <source>Add this box&apos;s object to your labels</source>
        <translation>将此框中的对象加入你的标注</translation>
    </message>
    <message>
        <source>Save these pictures as one</source>
        <translation>将这些图片保存为一张</translation>
    </message>
    <message>
        <source>Top class</source>
        <translation>首选类别</translation>
    </message>
    <message>
        <source>Crop %1</source>
        <translation>裁剪图 %1</translation>
    </message>
    <message>
        <source>Mask</source>
        <translation>掩膜</translation>
    </message>
    <message>
        <source>The model sees nothing that it knows in this box.</source>
        <translation>模型在此框中没有发现它认识的对象。</translation>
    </message>
    <message>
        <source>Added to your labels: %1</source>
        <translation>已加入你的标注：%1</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>检查器</translation>
    </message>
    <message>
        <source>Boxes</source>
        <translation>候选框数</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示</translation>
    </message>
</context>
<context>
    <name>dn::ui::BoxTableModel</name>
    <message>
        <source>Rank</source>
        <translation>排名</translation>
    </message>
    <message>
        <source>Objectness</source>
        <translation>目标性</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Class</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Conf.</source>
        <translation>置信度</translation>
    </message>
    <message>
        <source>Won</source>
        <translation>胜出</translation>
    </message>
    <message>
        <source>IoU</source>
        <translation>IoU</translation>
    </message>
    <message>
        <source>Its place among the proposals; clear the check to switch the box off</source>
        <translation>在候选框中的名次；取消勾选可停用此框</translation>
    </message>
    <message>
        <source>How likely the box is to hold an object</source>
        <translation>此框含有对象的可能性</translation>
    </message>
    <message>
        <source>Width and height, in pixels</source>
        <translation>宽和高，单位为像素</translation>
    </message>
    <message>
        <source>The class of most of its object</source>
        <translation>框内对象的主要类别</translation>
    </message>
    <message>
        <source>Confidence: that class&apos;s mean probability there</source>
        <translation>置信度：该类别在此处的平均概率</translation>
    </message>
    <message>
        <source>Pixels at which it gave the highest score to the class that the aggregate chose</source>
        <translation>此框为聚合所选类别给出最高得分的像素数</translation>
    </message>
    <message>
        <source>Its object&apos;s overlap with the one of yours that it covers most</source>
        <translation>框内对象与你的标注中被它覆盖最多的对象的重叠度</translation>
    </message>
</context>
<context>
    <name>dn::ui::Canvas</name>
    <message>
        <source>Image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Arrows move a cursor, and Space clicks.</source>
        <translation>方向键移动光标，空格键单击。</translation>
    </message>
</context>
<context>
    <name>dn::ui::Chart</name>
    <message>
        <source>Step</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>%1: %2 at step %3</source>
        <translation>%1：第 %3 步为 %2</translation>
    </message>
</context>
<context>
    <name>dn::ui::ConfusionMatrixModel</name>
    <message>
        <source>&lt;%L1%</source>
        <translation>&lt;%L1%</translation>
    </message>
    <message>
        <source>%L1%</source>
        <translation>%L1%</translation>
    </message>
    <message>
        <source>%1 pixels labelled “%2” were predicted as “%3”.
Click to open their images.</source>
        <translation>%1 个标注为“%2”的像素被预测为“%3”。
单击可打开相应的图像。</translation>
    </message>
    <message>
        <source>Labelled “%1”</source>
        <translation>标注为“%1”</translation>
    </message>
    <message>
        <source>Predicted as “%1”</source>
        <translation>预测为“%1”</translation>
    </message>
</context>
<context>
    <name>dn::ui::DataCheck</name>
    <message>
        <source>The trainer crashed.</source>
        <translation>训练程序已崩溃。</translation>
    </message>
</context>
<context>
    <name>dn::ui::Document</name>
    <message>
        <source>the image is now %1 × %2, but it was labelled at %3 × %4</source>
        <translation>图像现在是 %1 × %2，而标注时是 %3 × %4</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>确认</translation>
    </message>
    <message>
        <source>Withdraw approval</source>
        <translation>撤回确认</translation>
    </message>
    <message>
        <source>Skipped, because an earlier edit had a problem.</source>
        <translation>已跳过，因为之前的一项编辑出现问题。</translation>
    </message>
</context>
<context>
    <name>dn::ui::EditController</name>
    <message>
        <source>%1: %2: %3</source>
        <extracomment>The image&apos;s name, the edit&apos;s name, and its problem.</extracomment>
        <translation>%1：%2：%3</translation>
    </message>
    <message>
        <source>This image cannot be edited until its stored labels can be read.</source>
        <translation>在能够读取已保存的标注之前，此图像无法编辑。</translation>
    </message>
    <message>
        <source>Pages and 16-bit range</source>
        <translation>分页与 16 位范围</translation>
    </message>
</context>
<context>
    <name>dn::ui::ExportDialog</name>
    <message>
        <source>Export Labels</source>
        <translation>导出标注</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Include the model&apos;s predictions for images that nobody has labelled</source>
        <translation>对无人标注的图像，包含模型的预测结果</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Export Into</source>
        <translation>导出到</translation>
    </message>
    <message>
        <source>To</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>A new or empty folder, or a new file ending in .zip</source>
        <translation>新的或空的文件夹，或以 .zip 结尾的新文件</translation>
    </message>
    <message>
        <source>What a format cannot hold is reported</source>
        <translation>格式无法保存的内容会在报告中列出</translation>
    </message>
    <message>
        <source>Needs stored predictions: see Predict All in the Review panel</source>
        <translation>需要已保存的预测结果：参见“复核”面板中的“全部预测”</translation>
    </message>
    <message>
        <source>Approved images: %1</source>
        <translation>已确认的图像：%1</translation>
    </message>
    <message>
        <source>Images in progress, whose unpainted pixels, or all outside their approved rectangles, are exported as ignored: %1</source>
        <translation>标注中的图像（未涂色的像素或已确认矩形以外的部分将导出为忽略）：%1</translation>
    </message>
    <message>
        <source>Images with only a prediction, which is included: %1</source>
        <translation>只有预测结果的图像（将包含）：%1</translation>
    </message>
    <message>
        <source>Images with only a prediction, which are left out: %1</source>
        <translation>只有预测结果的图像（将跳过）：%1</translation>
    </message>
    <message>
        <source>Images with neither labels nor a stored prediction, which are left out: %1</source>
        <translation>既无标注也无已保存预测结果的图像（将跳过）：%1</translation>
    </message>
    <message>
        <source>Nothing was exported, because the latest edits cannot be saved. %1</source>
        <translation>最新的编辑无法保存，因此未导出任何内容。%1</translation>
    </message>
    <message>
        <source>Images written to %1: %2</source>
        <translation>已写入 %1 的图像：%2</translation>
    </message>
    <message>
        <source>Keep image metadata, such as GPS position and author</source>
        <translation>保留图像元数据，如 GPS 位置和作者</translation>
    </message>
    <message>
        <source>Otherwise only the orientation, color profile, pixel size and stack structure remain</source>
        <translation>否则仅保留方向、颜色配置文件、像素尺寸和堆栈结构</translation>
    </message>
    <message>
        <source>The destination must be an absolute path.</source>
        <translation>目标位置必须是绝对路径。</translation>
    </message>
    <message>
        <source>The destination must be outside the project directory, or the exported images would become part of the project.</source>
        <translation>目标位置必须在项目目录之外，否则导出的图像会成为项目的一部分。</translation>
    </message>
    <message>
        <source>Checking what this format cannot hold…</source>
        <translation>正在检查此格式无法保存的内容…</translation>
    </message>
    <message>
        <source>This format holds all of your objects.</source>
        <translation>此格式可以保存您的所有对象。</translation>
    </message>
</context>
<context>
    <name>dn::ui::Gallery</name>
    <message>
        <source>Stage “%1”</source>
        <translation>阶段“%1”</translation>
    </message>
</context>
<context>
    <name>dn::ui::ImageNavigator</name>
    <message>
        <source>There are no images in %1
Drop a folder of images here, or open one from the File menu.</source>
        <translation>%1 中没有图像
请将图像文件夹拖放到这里，或从“文件”菜单打开。</translation>
    </message>
    <message>
        <source>Each page of a TIFF is listed as an image. If they are channels, say so in Image &gt; Pages and 16-bit Range.</source>
        <translation>TIFF 的每一页都列为一张图像。如果它们是通道，请在“图像 &gt; 分页与 16 位范围”中设置。</translation>
    </message>
    <message>
        <source>Another program has removed the labels in %1</source>
        <translation>另一个程序删除了 %1 中的标注</translation>
    </message>
    <message>
        <source>%1: %L2 of %L3</source>
        <translation>%1：%L2 / %L3</translation>
    </message>
    <message>
        <source>The images in %1 belong to the projects in its subdirectories.
Choose one with Open Nested Project, below the image list.</source>
        <translation>%1 中的图像属于其子目录中的项目。
请使用图像列表下方的“打开嵌套项目”选择一个。</translation>
    </message>
</context>
<context>
    <name>dn::ui::ImportDialog</name>
    <message>
        <source>Import Labels</source>
        <translation>导入标注</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Archives and annotations (*.zip *.json *.xml *.yaml *.yml)</source>
        <translation>压缩包和标注文件 (*.zip *.json *.xml *.yaml *.yml)</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>File…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>A folder, a zip archive or an annotation file</source>
        <translation>文件夹、zip 压缩包或标注文件</translation>
    </message>
    <message>
        <source>Replace my labels</source>
        <translation>替换我的标注</translation>
    </message>
    <message>
        <source>Otherwise the images that you have labelled keep their labels</source>
        <translation>不勾选时，你已标注的图像会保留原有标注</translation>
    </message>
    <message>
        <source>Choose a folder, a zip archive or an annotation file: images with masks, VOC, COCO, labelme, YOLO, CVAT or another project. You will see what it holds before anything changes.</source>
        <translation>请选择文件夹、zip 压缩包或标注文件：可以是图像及掩膜、VOC、COCO、labelme、YOLO、CVAT 或另一个项目。在做出任何更改之前，会先显示其中的内容。</translation>
    </message>
    <message>
        <source>Replace the labels of the images that have some (%1). This cannot be undone.</source>
        <translation>替换已有标注的图像（%1 张）的标注。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Format: %1</source>
        <translation>格式：%1</translation>
    </message>
    <message>
        <source>New images, to be copied into the project&apos;s folder: %1</source>
        <translation>将复制到项目文件夹的新图像：%1</translation>
    </message>
    <message>
        <source>Images of the project that have no labels yet: %1</source>
        <translation>项目中尚无标注的图像：%1</translation>
    </message>
    <message>
        <source>Images whose labels will be replaced: %1</source>
        <translation>标注将被替换的图像：%1</translation>
    </message>
    <message>
        <source>Images that have labels, which will be kept: %1</source>
        <translation>已有标注且将保留的图像：%1</translation>
    </message>
    <message>
        <source>New classes: %1</source>
        <translation>新类别：%1</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Nothing was imported, because the project cannot be saved. %1</source>
        <translation>项目无法保存，因此未导入任何内容。%1</translation>
    </message>
    <message>
        <source>Images imported: %1</source>
        <translation>已导入的图像：%1</translation>
    </message>
    <message>
        <source>Images that kept their own labels: %1</source>
        <translation>保留了原有标注的图像：%1</translation>
    </message>
    <message>
        <source>Cancelled. The rest were not imported.</source>
        <translation>已取消，其余部分未导入。</translation>
    </message>
    <message>
        <source>The import stopped: %1</source>
        <translation>导入已中止：%1</translation>
    </message>
    <message>
        <source>New images without labels, to be copied too: %1</source>
        <translation>没有标注的新图像（也将被复制）：%1</translation>
    </message>
    <message>
        <source>Objects: %1</source>
        <translation>对象：%1</translation>
    </message>
    <message>
        <source>Boxes, polylines and points among them that have no mask: %1</source>
        <translation>其中没有掩膜的框、折线和点：%1</translation>
    </message>
    <message>
        <source>Image tags and shapes without a label, which are kept but not shown: %1</source>
        <translation>图像标记和没有标签的形状（保留但不显示）：%1</translation>
    </message>
</context>
<context>
    <name>dn::ui::ImportExportDialog</name>
    <message>
        <source>Report</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Cancelled. Nothing was written.</source>
        <translation>已取消，未写入任何内容。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>%1: %v of %m</source>
        <translation>%1：%v / %m</translation>
    </message>
    <message>
        <source>…and %1 more</source>
        <translation>…及另外 %1 项</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Broken or missing, and left out</source>
        <translation>因损坏或缺失而跳过</translation>
    </message>
    <message>
        <source>What this format cannot hold</source>
        <translation>此格式无法保存的内容</translation>
    </message>
</context>
<context>
    <name>dn::ui::InferenceStatus</name>
    <message>
        <source>Progress of segmentation</source>
        <translation>分割进度</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Stop segmenting this image</source>
        <translation>停止分割此图像</translation>
    </message>
    <message>
        <source>Segment</source>
        <translation>分割</translation>
    </message>
    <message>
        <source>This image has no prediction yet</source>
        <translation>此图像还没有预测结果</translation>
    </message>
    <message>
        <source>No box votes here</source>
        <translation>此处没有候选框投票</translation>
    </message>
    <message>
        <source>Model: %1 %2%</source>
        <translation>模型：%1 %2%</translation>
    </message>
</context>
<context>
    <name>dn::ui::InspectTool</name>
    <message>
        <source>Inspect Boxes</source>
        <translation>检查候选框</translation>
    </message>
    <message>
        <source>Click: votes at a pixel.  Drag: move or resize the selected box.  Shift+drag: add a box.  Right click: switch a box off or on.</source>
        <translation>单击：查看像素上的投票。拖动：移动所选框或调整其大小。Shift+拖动：添加框。右键单击：停用或启用框。</translation>
    </message>
</context>
<context>
    <name>dn::ui::JobRunner</name>
    <message>
        <source>Out of memory</source>
        <translation>内存不足</translation>
    </message>
</context>
<context>
    <name>dn::ui::LocalizedWindow</name>
    <message>
        <source>Lan&amp;guage</source>
        <extracomment>Keep the English word beside the translation, for whoever chose this language by mistake.</extracomment>
        <translation>语言 / Language(&amp;G)</translation>
    </message>
    <message>
        <source>As the &amp;System</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
</context>
<context>
    <name>dn::ui::MainWindow</name>
    <message>
        <source>%1 × %2   %3%</source>
        <translation>%1 × %2   %3%</translation>
    </message>
    <message>
        <source>Not saved</source>
        <translation>未保存</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>已保存</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>正在保存…</translation>
    </message>
    <message>
        <source>Undone: %1</source>
        <translation>已撤销：%1</translation>
    </message>
    <message>
        <source>There is nothing to undo in this image.</source>
        <translation>此图像中没有可撤销的操作。</translation>
    </message>
    <message>
        <source>Redone: %1</source>
        <translation>已重做：%1</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Accept Shape</source>
        <translation>采纳形状</translation>
    </message>
    <message>
        <source>Cancel Shape</source>
        <translation>取消形状</translation>
    </message>
    <message>
        <source>Take Back a Click</source>
        <translation>撤回一次点击</translation>
    </message>
    <message>
        <source>Smaller Size or Tolerance</source>
        <translation>减小尺寸或容差</translation>
    </message>
    <message>
        <source>Larger Size or Tolerance</source>
        <translation>增大尺寸或容差</translation>
    </message>
    <message>
        <source>Images (%1);;All files (*)</source>
        <translation>图像 (%1);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Open &amp;Recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>About DeconvNet Workbench</source>
        <translation>关于 DeconvNet Workbench</translation>
    </message>
    <message>
        <source>&lt;h3&gt;DeconvNet Workbench %1&lt;/h3&gt;&lt;p&gt;Segment images, correct the masks and train on your corrections.&lt;/p&gt;&lt;p&gt;The method is that of Noh, Hong and Han (2015). This is free software under the GNU GPL, version 3 or later.&lt;/p&gt;</source>
        <translation>&lt;h3&gt;DeconvNet Workbench %1&lt;/h3&gt;&lt;p&gt;分割图像，修正掩膜，并用你的修正来训练模型。&lt;/p&gt;&lt;p&gt;所用方法出自 Noh、Hong 和 Han（2015）。本程序是自由软件，遵循 GNU GPL 第 3 版或更高版本。&lt;/p&gt;</translation>
    </message>
    <message>
        <source>Open &amp;Folder…</source>
        <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>Open a Folder of Images</source>
        <translation>打开图像文件夹</translation>
    </message>
    <message>
        <source>&amp;Open Images…</source>
        <translation>打开图像(&amp;O)…</translation>
    </message>
    <message>
        <source>Open Images</source>
        <translation>打开图像</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Save</source>
        <translation>保存(&amp;S)</translation>
    </message>
    <message>
        <source>Saved. Every edit is saved as you make it.</source>
        <translation>已保存。每次编辑都会即时保存。</translation>
    </message>
    <message>
        <source>&amp;Close Project</source>
        <translation>关闭项目(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Panels</source>
        <translation>面板(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Keys…</source>
        <translation>快捷键(&amp;K)…</translation>
    </message>
    <message>
        <source>&amp;About</source>
        <translation>关于(&amp;A)</translation>
    </message>
    <message>
        <source>Main Tool Bar</source>
        <translation>主工具栏</translation>
    </message>
    <message>
        <source>Tool Options</source>
        <translation>工具选项</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Opening…</source>
        <translation>正在打开…</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>稍后</translation>
    </message>
    <message>
        <source>DeconvNet Workbench</source>
        <translation>DeconvNet Workbench</translation>
    </message>
    <message>
        <source>&amp;Fit to Window</source>
        <translation>适应窗口(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Actual Size</source>
        <translation>实际大小(&amp;A)</translation>
    </message>
    <message>
        <source>Zoom &amp;In</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;Out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>Changes the screen, and never what the model sees</source>
        <translation>只改变屏幕显示，不影响模型所见</translation>
    </message>
    <message>
        <source>Mask opacity</source>
        <translation>掩膜不透明度</translation>
    </message>
    <message>
        <source>Brightness</source>
        <translation>亮度</translation>
    </message>
    <message>
        <source>Contrast</source>
        <translation>对比度</translation>
    </message>
    <message>
        <source>Reset brightness and contrast</source>
        <translation>重置亮度和对比度</translation>
    </message>
    <message>
        <source>Show the image as the model sees it</source>
        <translation>按模型所见显示图像</translation>
    </message>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>As the &amp;System</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>Out&amp;lines Only</source>
        <translation>仅显示轮廓(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Hide Masks</source>
        <translation>隐藏掩膜(&amp;H)</translation>
    </message>
    <message>
        <source>There is nothing to redo in this image.</source>
        <translation>此图像中没有可重做的操作。</translation>
    </message>
    <message>
        <source>Go to the Next Panel</source>
        <translation>转到下一个面板</translation>
    </message>
    <message>
        <source>Go to the Previous Panel</source>
        <translation>转到上一个面板</translation>
    </message>
    <message>
        <source>Hold or Release the Cursor&apos;s Button</source>
        <translation>按住或松开光标的按键</translation>
    </message>
    <message>
        <source>Right-Click at the Cursor</source>
        <translation>在光标处右键单击</translation>
    </message>
    <message>
        <source>Arrows move the cursor, and with Shift further. Space clicks, and drags while it is held. %1 right-clicks.</source>
        <translation>方向键移动光标，加按 Shift 移动更远。空格键单击，按住则拖动。按 %1 右键单击。</translation>
    </message>
    <message>
        <source>Opacity, Brightness and &amp;Contrast…</source>
        <translation>不透明度、亮度和对比度(&amp;C)…</translation>
    </message>
    <message>
        <source>Predictions are hidden: %1 shows them.</source>
        <translation>预测结果已隐藏：按 %1 显示。</translation>
    </message>
    <message>
        <source>Queued Edits</source>
        <translation>排队的编辑</translation>
    </message>
    <message>
        <source>&amp;Discard Them</source>
        <translation>放弃这些编辑(&amp;D)</translation>
    </message>
    <message>
        <source>Waiting for queued edits: %1</source>
        <translation>正在等待排队的编辑：%1</translation>
    </message>
    <message>
        <source>Queued edits: %1</source>
        <translation>排队的编辑：%1</translation>
    </message>
    <message>
        <source>&quot;%1&quot; also changed %2, which has other steps to undo or redo first.</source>
        <translation>“%1”也更改了 %2，需先撤销或重做该图像的其他步骤。</translation>
    </message>
    <message>
        <source>Updating the project&apos;s files…</source>
        <translation>正在更新项目文件…</translation>
    </message>
</context>
<context>
    <name>dn::ui::MethodPanel</name>
    <message>
        <source>Partner</source>
        <translation>协同模型</translation>
    </message>
    <message>
        <source>A second model for the whole-image map, as in EDeconvNet</source>
        <translation>用于整图得分图的第二个模型，与 EDeconvNet 相同</translation>
    </message>
    <message>
        <source>automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>the model&apos;s</source>
        <translation>模型自带</translation>
    </message>
    <message>
        <source>Colour gradients</source>
        <translation>颜色梯度</translation>
    </message>
    <message>
        <source>More options</source>
        <translation>更多选项</translation>
    </message>
    <message>
        <source>Proposals, the ensemble and the CRF</source>
        <translation>候选框、集成和 CRF</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Open or import the file of a model</source>
        <translation>打开或导入模型文件</translation>
    </message>
    <message>
        <source>Preset</source>
        <translation>预设</translation>
    </message>
    <message>
        <source>Set every option at once</source>
        <translation>一次设定所有选项</translation>
    </message>
    <message>
        <source>Open a Model</source>
        <translation>打开模型</translation>
    </message>
    <message>
        <source>Models (*.safetensors)</source>
        <translation>模型 (*.safetensors)</translation>
    </message>
    <message>
        <source>Open a Partner</source>
        <translation>打开协同模型</translation>
    </message>
    <message>
        <source>Open an Edge Model</source>
        <translation>打开边缘模型</translation>
    </message>
    <message>
        <source>Structured forests (*.yml *.yml.gz)</source>
        <translation>结构化森林 (*.yml *.yml.gz)</translation>
    </message>
    <message>
        <source>Import a Model…</source>
        <translation>导入模型…</translation>
    </message>
    <message>
        <source>Imported “%1”. Choose it as the model, or as the partner.</source>
        <translation>已导入“%1”。可将它选作模型或协同模型。</translation>
    </message>
    <message numerus="yes">
        <source>%n classes, on %1 in %2.</source>
        <translation>
            <numerusform>%n 个类别（%1，%2）。</numerusform>
        </translation>
    </message>
    <message>
        <source>The CRF did not help this model, and is left out of its result.</source>
        <translation>CRF 对此模型没有帮助，未用于其结果。</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
</context>
<context>
    <name>dn::ui::ModelImportDialog</name>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Import a Model</source>
        <translation>导入模型</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>A .caffemodel of DeconvNet or FCN-8s, or a .safetensors model</source>
        <translation>DeconvNet 或 FCN-8s 的 .caffemodel，或 .safetensors 模型</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>What the lists of models will call it</source>
        <translation>在模型列表中显示的名称</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Only for the authors&apos; stage 1 and stage 2 files</source>
        <translation>仅用于作者的第 1、第 2 阶段文件</translation>
    </message>
    <message>
        <source>A folder of photographs, on which the batch norm statistics that they lack are measured</source>
        <translation>一个照片文件夹，用于测量这些文件所缺的批归一化统计量</translation>
    </message>
    <message>
        <source>Models (*.caffemodel *.safetensors)</source>
        <translation>模型 (*.caffemodel *.safetensors)</translation>
    </message>
    <message>
        <source>&amp;Import</source>
        <translation>导入(&amp;I)</translation>
    </message>
</context>
<context>
    <name>dn::ui::MultiImageEdit</name>
    <message>
        <source>%1 was left out, because it was edited meanwhile.</source>
        <translation>已跳过 %1，因为它在此期间被编辑过。</translation>
    </message>
</context>
<context>
    <name>dn::ui::ObjectListModel</name>
    <message>
        <source>box</source>
        <translation>框</translation>
    </message>
    <message>
        <source>points</source>
        <translation>点</translation>
    </message>
    <message>
        <source>line</source>
        <translation>线</translation>
    </message>
    <message>
        <source>Hidden</source>
        <translation>已隐藏</translation>
    </message>
    <message>
        <source>Visible</source>
        <translation>可见</translation>
    </message>
    <message>
        <source>Locked</source>
        <translation>已锁定</translation>
    </message>
    <message>
        <source>Unlocked</source>
        <translation>未锁定</translation>
    </message>
    <message>
        <source>A connected region of its class. It gets an id when you edit it.</source>
        <translation>该类别的一个连通区域。编辑后会获得编号。</translation>
    </message>
    <message>
        <source>Drawn by a model</source>
        <translation>由模型绘制</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>编号</translation>
    </message>
    <message>
        <source>Class</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Area</source>
        <translation>面积</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>Area in pixels, with the covered ones</source>
        <translation>面积（像素），包括被遮挡的部分</translation>
    </message>
    <message>
        <source>Order: a higher value lies on top</source>
        <translation>层级：值越大越靠上</translation>
    </message>
</context>
<context>
    <name>dn::ui::PredictionController</name>
    <message>
        <source>Offer the P&amp;rediction</source>
        <translation>显示预测结果(&amp;R)</translation>
    </message>
    <message>
        <source>Map the Model&apos;s Classes…</source>
        <translation>映射模型的类别…</translation>
    </message>
    <message>
        <source>No model has loaded yet.</source>
        <translation>尚未加载模型。</translation>
    </message>
</context>
<context>
    <name>dn::ui::PredictionGuard</name>
    <message>
        <source>An approved image shows no prediction. Withdraw the approval to see it.</source>
        <translation>已确认的图像不显示预测。撤回确认后即可查看。</translation>
    </message>
    <message>
        <source>Nothing was accepted: the prediction was not fully on screen. Check it, then repeat the command.</source>
        <translation>未采纳任何内容：预测未完整显示在屏幕上。请检查后再次执行该命令。</translation>
    </message>
    <message>
        <source>Nothing was accepted: the predicted class &quot;%1&quot; is hidden. Show it first.</source>
        <translation>未采纳任何内容：预测的类别“%1”已隐藏。请先显示它。</translation>
    </message>
</context>
<context>
    <name>dn::ui::ProblemBanner</name>
    <message>
        <source>Save the Unsaved Labels in</source>
        <translation>将未保存的标注保存到</translation>
    </message>
    <message>
        <source>Copied to %1. Put the images there and open it to go on.</source>
        <translation>已复制到 %1。把图像放入该文件夹并打开它即可继续。</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Save Elsewhere…</source>
        <translation>另存到别处…</translation>
    </message>
    <message>
        <source>Save, or read the project, once more</source>
        <translation>再次尝试保存或读取项目</translation>
    </message>
    <message>
        <source>Write the unsaved labels to another folder</source>
        <translation>将未保存的标注写入另一个文件夹</translation>
    </message>
    <message>
        <source>Not saved. Your work is kept here, and is saved as soon as that is possible.
%1</source>
        <translation>未保存。你的工作仍保留在这里，一旦能够保存就会立即保存。
%1</translation>
    </message>
    <message>
        <source>This image&apos;s labels cannot be used, and are left as they are.
%1</source>
        <translation>此图像的标注无法使用，已保持原样。
%1</translation>
    </message>
    <message>
        <source>Unsaved Work</source>
        <translation>未保存的工作</translation>
    </message>
    <message>
        <source>Some of your work could not be saved.

%1</source>
        <translation>部分工作未能保存。

%1</translation>
    </message>
    <message>
        <source>Read Pages as the Model Does</source>
        <translation>按模型的方式读取各页</translation>
    </message>
    <message>
        <source>Give the project the model&apos;s choice of pages and its 16-bit range</source>
        <translation>让项目采用模型的分页方式和 16 位范围</translation>
    </message>
    <message>
        <source>This image is not predicted.
%1</source>
        <translation>未预测此图像。
%1</translation>
    </message>
    <message>
        <source>The project is read-only, because another window or command has locked it.</source>
        <translation>项目为只读，因为另一个窗口或命令已将其锁定。</translation>
    </message>
    <message>
        <source>Damaged records in this image: %1. Their visible pixels are restored, and the damaged file is backed up before your next edit is saved.
%2</source>
        <translation>此图像中损坏的记录：%1。其可见像素已恢复，保存下一次编辑前会备份损坏的文件。
%2</translation>
    </message>
</context>
<context>
    <name>dn::ui::ProjectSession</name>
    <message>
        <source>Not changed: %1.</source>
        <translation>未更改：%1。</translation>
    </message>
    <message>
        <source>Some masks still hold the ids of deleted classes: %1</source>
        <translation>部分掩膜中仍有已删除类别的 ID：%1</translation>
    </message>
    <message>
        <source>Open a folder first.</source>
        <translation>请先打开一个文件夹。</translation>
    </message>
    <message>
        <source>This model stores no 16-bit range, so it is given the project&apos;s. Training again stores it.</source>
        <translation>此模型未保存 16 位范围，因此使用项目的范围。重新训练后即会保存。</translation>
    </message>
    <message>
        <source>The project is read-only, because it is open in another window.</source>
        <translation>项目为只读，因为它已在另一个窗口中打开。</translation>
    </message>
    <message>
        <source>The project&apos;s files will be updated after the next edit: %1</source>
        <translation>项目文件将在下次编辑后更新：%1</translation>
    </message>
</context>
<context>
    <name>dn::ui::PromptController</name>
    <message>
        <source>no image is open</source>
        <translation>未打开图像</translation>
    </message>
    <message>
        <source>no model is loaded</source>
        <translation>未加载模型</translation>
    </message>
</context>
<context>
    <name>dn::ui::PromptPanel</name>
    <message>
        <source>%1: score %2</source>
        <translation>%1：得分 %2</translation>
    </message>
    <message>
        <source>Before refinement</source>
        <translation>细化前</translation>
    </message>
    <message>
        <source>After refinement</source>
        <translation>细化后</translation>
    </message>
    <message>
        <source>Prompt SAM with Box and Clicks to see its candidate masks.</source>
        <translation>用“框选与点击”提示 SAM，即可查看其候选掩膜。</translation>
    </message>
    <message>
        <source>Candidate %1 of %2 is selected. A score is the model&apos;s estimate of the mask&apos;s IoU.</source>
        <translation>已选中候选 %1/%2。得分是模型对掩膜 IoU 的估计。</translation>
    </message>
</context>
<context>
    <name>dn::ui::ReviewController</name>
    <message>
        <source>No model has loaded yet.</source>
        <translation>尚未加载模型。</translation>
    </message>
    <message>
        <source>The project is predicted. %1 goes to the next image to review.</source>
        <translation>项目已预测完毕。按 %1 转到下一张待复核的图像。</translation>
    </message>
    <message numerus="yes">
        <source>%n image(s) left out. %1</source>
        <translation>
            <numerusform>已跳过 %n 张图像。%1</numerusform>
        </translation>
    </message>
    <message>
        <source>There is nothing to review. Predict the project first.</source>
        <translation>没有待复核的内容。请先预测整个项目。</translation>
    </message>
    <message>
        <source>&amp;Predict All Images</source>
        <translation>预测所有图像(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Next to Review</source>
        <translation>下一张待复核(&amp;N)</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>复核</translation>
    </message>
    <message>
        <source>The project is read-only, because it is open in another window.</source>
        <translation>项目为只读，因为它已在另一个窗口中打开。</translation>
    </message>
    <message>
        <source>Open a folder of images first.</source>
        <translation>请先打开一个图像文件夹。</translation>
    </message>
    <message>
        <source>The default model knows none of this project&apos;s classes. Train a model first.</source>
        <translation>默认模型不包含此项目的任何类别。请先训练模型。</translation>
    </message>
</context>
<context>
    <name>dn::ui::ReviewPanel</name>
    <message>
        <source>Next</source>
        <translation>下一张</translation>
    </message>
    <message>
        <source>The Labels Are Right</source>
        <translation>标注无误</translation>
    </message>
    <message>
        <source>Predicting: %v of %m</source>
        <translation>正在预测：%v / %m</translation>
    </message>
    <message>
        <source>Store a prediction for every image, in the background</source>
        <translation>在后台为每张图像生成并保存预测结果</translation>
    </message>
    <message>
        <source>Go to the most doubtful region of the next image in the queue</source>
        <translation>转到队列中下一张图像最不确定的区域</translation>
    </message>
    <message>
        <source>Take this image off the queue, unchanged</source>
        <translation>将此图像移出队列，不作更改</translation>
    </message>
    <message>
        <source>Review queue</source>
        <translation>复核队列</translation>
    </message>
    <message>
        <source>Doubt %1%</source>
        <translation>不确定度 %1%</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Predict All</source>
        <translation>全部预测</translation>
    </message>
    <message>
        <source>Once the project is predicted, its most doubtful images are listed here.</source>
        <translation>项目预测完毕后，这里会列出最不确定的图像。</translation>
    </message>
    <message>
        <source>To review: %L1
Likely mistakes: %L2</source>
        <translation>待复核：%L1
疑似有误：%L2</translation>
    </message>
</context>
<context>
    <name>dn::ui::ReviewQueueModel</name>
    <message>
        <source>Approved, but the model is sure that part of it is something else.</source>
        <translation>已确认，但模型确信其中一部分属于其他类别。</translation>
    </message>
    <message>
        <source>How torn the model is in the image&apos;s most doubtful region.</source>
        <translation>模型在此图像最没把握的区域中的不确定程度。</translation>
    </message>
    <message>
        <source>Mistake?</source>
        <translation>疑似有误</translation>
    </message>
    <message>
        <source>Doubt %1%</source>
        <translation>不确定度 %1%</translation>
    </message>
</context>
<context>
    <name>dn::ui::RunCharts</name>
    <message>
        <source>best</source>
        <translation>最佳</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Mean IoU</source>
        <translation>平均 IoU</translation>
    </message>
    <message>
        <source>IoU by class</source>
        <translation>各类别 IoU</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Examples a second</source>
        <translation>每秒样本数</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Classes</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Rate</source>
        <translation>速率</translation>
    </message>
    <message>
        <source>Smoothing</source>
        <translation>平滑</translation>
    </message>
    <message>
        <source>Smoothing of the loss and the throughput</source>
        <translation>损失和吞吐量的平滑程度</translation>
    </message>
    <message>
        <source>Log scale</source>
        <translation>对数刻度</translation>
    </message>
    <message>
        <source>A logarithmic scale for the loss and the learning rate</source>
        <translation>损失和学习率使用对数刻度</translation>
    </message>
    <message>
        <source>Fit</source>
        <translation>适应</translation>
    </message>
    <message>
        <source>Show all steps. The wheel zooms a chart, a drag moves it, and a double click fits it.</source>
        <translation>显示所有步数。滚轮缩放图表，拖动平移，双击恢复完整显示。</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Save a chart as PNG, PDF or CSV</source>
        <translation>将图表保存为 PNG、PDF 或 CSV</translation>
    </message>
    <message>
        <source>Smooth</source>
        <translation>平滑</translation>
    </message>
    <message>
        <source>Export the Chart</source>
        <translation>导出图表</translation>
    </message>
    <message>
        <source>Picture (*.png)</source>
        <translation>图片 (*.png)</translation>
    </message>
    <message>
        <source>Document (*.pdf)</source>
        <translation>文档 (*.pdf)</translation>
    </message>
    <message>
        <source>Table (*.csv)</source>
        <translation>表格 (*.csv)</translation>
    </message>
</context>
<context>
    <name>dn::ui::RunControls</name>
    <message>
        <source>%1 s left</source>
        <translation>剩余 %1 秒</translation>
    </message>
    <message>
        <source>%1 min left</source>
        <translation>剩余 %1 分钟</translation>
    </message>
    <message>
        <source>%L1 h left</source>
        <translation>剩余 %L1 小时</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>A paused run gives the processor back, and its clock stops</source>
        <translation>暂停的任务会让出处理器，并停止计时</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Save a checkpoint and end; the run can be resumed</source>
        <translation>保存检查点并结束；之后可以恢复此任务</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Go on from the last checkpoint</source>
        <translation>从最后一个检查点继续</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Use This Model</source>
        <translation>使用此模型</translation>
    </message>
    <message>
        <source>Make it the project&apos;s model, and predict every image with it</source>
        <translation>将它设为项目的模型，并用它预测每张图像</translation>
    </message>
    <message>
        <source>Delete the Run</source>
        <translation>删除训练任务</translation>
    </message>
    <message>
        <source>Delete %1, with its checkpoint and charts? A model that the project adopted stays.</source>
        <translation>要删除 %1 及其检查点和图表吗？项目已采用的模型会保留。</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Delete the run&apos;s files</source>
        <translation>删除此任务的文件</translation>
    </message>
    <message>
        <source>The run was deleted. %1 remains, because it contains other files.</source>
        <translation>任务已删除。%1 中还有其他文件，因此予以保留。</translation>
    </message>
    <message>
        <source>and %L1 more, in the tooltip</source>
        <translation>另有 %L1 项，见工具提示</translation>
    </message>
    <message>
        <source>Score: %1</source>
        <translation>得分：%1</translation>
    </message>
    <message>
        <source>the suggestions come from its newest weights</source>
        <translation>预测结果来自其最新权重</translation>
    </message>
    <message>
        <source>this is the project&apos;s model</source>
        <translation>这是项目当前的模型</translation>
    </message>
    <message>
        <source>it scores below the model that it started from</source>
        <translation>其得分低于起始模型</translation>
    </message>
    <message>
        <source>not measured yet</source>
        <translation>尚未测量</translation>
    </message>
    <message>
        <source>Label a few images, then press Train (%1). You can go on labelling while it trains.</source>
        <translation>先标注几张图像，再按“训练”（%1）。训练期间可以继续标注。</translation>
    </message>
</context>
<context>
    <name>dn::ui::RunListModel</name>
    <message>
        <source>Stopping</source>
        <translation>正在停止</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Preparing</source>
        <translation>准备中</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>正在训练</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Tick it to chart it beside the selected run.</source>
        <translation>勾选后可与所选任务画在同一图表中。</translation>
    </message>
    <message>
        <source>IoU %L1</source>
        <translation>IoU %L1</translation>
    </message>
    <message>
        <source>Learned nothing</source>
        <translation>未学到任何类别</translation>
    </message>
</context>
<context>
    <name>dn::ui::StageBar</name>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Compare With</source>
        <translation>选择对比视图</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差异</translation>
    </message>
</context>
<context>
    <name>dn::ui::StageLayer</name>
    <message>
        <source>Stages show the tile in the middle of the view</source>
        <translation>各阶段显示的是视图中央的图块</translation>
    </message>
    <message>
        <source>%1: working…</source>
        <translation>%1：正在计算…</translation>
    </message>
    <message>
        <source>%1: this model has no such stage</source>
        <translation>%1：此模型没有该阶段</translation>
    </message>
    <message>
        <source>%1: not computed</source>
        <translation>%1：未计算</translation>
    </message>
    <message>
        <source>This image has no labels to compare with</source>
        <translation>此图像没有可供对比的标注</translation>
    </message>
    <message>
        <source>%1 and %2 do not differ</source>
        <translation>“%1”与“%2”没有差异</translation>
    </message>
    <message>
        <source>%1 against %2</source>
        <translation>“%1”对比“%2”</translation>
    </message>
    <message>
        <source>Mask of box %1</source>
        <translation>候选框 %1 的掩膜</translation>
    </message>
    <message>
        <source>%1: %2 of %3</source>
        <translation>%1：%2 / %3</translation>
    </message>
    <message>
        <source>%1 (not used in the result)</source>
        <translation>%1（未用于结果）</translation>
    </message>
</context>
<context>
    <name>dn::ui::TrainDialog</name>
    <message>
        <source>Stage “%4”: up to %L1 steps of %L2 examples, at rate %L3</source>
        <translation>阶段“%4”：最多 %L1 步，每步 %L2 个样本，学习率 %L3</translation>
    </message>
    <message>
        <source>Fitted into %L1 seconds</source>
        <translation>控制在 %L1 秒内</translation>
    </message>
    <message>
        <source>The same on the command line</source>
        <translation>等效的命令行</translation>
    </message>
    <message>
        <source>What the check found</source>
        <translation>检查结果</translation>
    </message>
    <message>
        <source>Train</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>&amp;Train</source>
        <translation>训练(&amp;T)</translation>
    </message>
    <message>
        <source>Check and &amp;Show Examples</source>
        <translation>检查并显示样本(&amp;S)</translation>
    </message>
    <message>
        <source>The data can be trained on.</source>
        <translation>数据可以用于训练。</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>The recipe&apos;s</source>
        <translation>依照方案</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Held-out images</source>
        <translation>留出的图像</translation>
    </message>
    <message>
        <source>Colour gradients</source>
        <translation>颜色梯度</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>This project</source>
        <translation>当前项目</translation>
    </message>
    <message>
        <source>A data set on disk, in any format that can be imported</source>
        <translation>磁盘上的数据集，可以是任何能导入的格式</translation>
    </message>
    <message>
        <source>Choose</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>Browse for a data set</source>
        <translation>浏览并选择数据集</translation>
    </message>
    <message>
        <source>Data set</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>A Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>Data Set</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>An Archive or Annotation File…</source>
        <translation>压缩包或标注文件…</translation>
    </message>
    <message>
        <source>“Check and Show Examples” tries the data, and shows what each stage would learn from.</source>
        <translation>“检查并显示样本”会试读数据，并显示各阶段将用来学习的样本。</translation>
    </message>
    <message>
        <source>Checking the data…</source>
        <translation>正在检查数据…</translation>
    </message>
    <message>
        <source>Clear it to start afresh, from the recipe&apos;s weights</source>
        <translation>取消勾选则从训练方案的权重重新开始</translation>
    </message>
    <message>
        <source>Continue from %1</source>
        <translation>从 %1 继续</translation>
    </message>
</context>
<context>
    <name>dn::ui::TrainingController</name>
    <message>
        <source>Ten of these images are labelled already. Press Train (%1) to learn from them.</source>
        <translation>其中十张图像已经标注。按“训练”（%1）即可从中学习。</translation>
    </message>
    <message>
        <source>Open the &amp;Sample Project</source>
        <translation>打开示例项目(&amp;S)</translation>
    </message>
    <message>
        <source>Open a Run&apos;s Folder</source>
        <translation>打开训练任务的文件夹</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>正在训练</translation>
    </message>
    <message>
        <source>&amp;Train</source>
        <translation>训练(&amp;T)</translation>
    </message>
    <message>
        <source>Train with &amp;Options…</source>
        <translation>自定义训练(&amp;O)…</translation>
    </message>
    <message>
        <source>Show the &amp;Runs</source>
        <translation>显示训练任务(&amp;R)</translation>
    </message>
    <message>
        <source>Open &amp;Another Run…</source>
        <translation>打开其他任务(&amp;A)…</translation>
    </message>
    <message>
        <source>There are no labels to learn from yet. Label a few images, then train.</source>
        <translation>还没有可供学习的标注。请先标注几张图像再训练。</translation>
    </message>
    <message>
        <source>The project is read-only, because it is open in another window.</source>
        <translation>项目为只读，因为它已在另一个窗口中打开。</translation>
    </message>
    <message>
        <source>Open a folder of images first.</source>
        <translation>请先打开一个图像文件夹。</translation>
    </message>
</context>
<context>
    <name>dn::ui::TrainingPanel</name>
    <message>
        <source>Runs</source>
        <translation>训练任务</translation>
    </message>
    <message>
        <source>Predictions</source>
        <translation>预测结果</translation>
    </message>
    <message>
        <source>Confusion</source>
        <translation>混淆矩阵</translation>
    </message>
    <message>
        <source>Examples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>No runs yet</source>
        <translation>暂无训练任务</translation>
    </message>
</context>
<context>
    <name>dn::ui::ViewSaver</name>
    <message>
        <source>There is no prediction to save yet.</source>
        <translation>还没有可保存的预测结果。</translation>
    </message>
    <message>
        <source>PNG (*.png)</source>
        <translation>PNG (*.png)</translation>
    </message>
    <message>
        <source>Pictures (*.png *.jpg)</source>
        <translation>图片 (*.png *.jpg)</translation>
    </message>
    <message>
        <source>Save as</source>
        <translation>另存为</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>Not saved</source>
        <translation>未保存</translation>
    </message>
</context>
<context>
    <name>dn::ui::VoteList</name>
    <message>
        <source>Votes at the picked pixel</source>
        <translation>所选像素上的投票</translation>
    </message>
    <message>
        <source>Box</source>
        <translation>候选框</translation>
    </message>
    <message>
        <source>Votes for</source>
        <translation>投给</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>得分</translation>
    </message>
    <message>
        <source>Prob.</source>
        <translation>概率</translation>
    </message>
    <message>
        <source>In a stage&apos;s view, click a pixel to see its votes.</source>
        <translation>在某个阶段的视图中单击像素，可查看其投票。</translation>
    </message>
    <message>
        <source>At %1 no box wins.</source>
        <translation>在 %1 处没有候选框胜出。</translation>
    </message>
    <message>
        <source>At %1 box %2 wins, for %3.</source>
        <translation>在 %1 处候选框 %2 胜出，类别为 %3。</translation>
    </message>
</context>
<context>
    <name>dn::ui::WelcomePage</name>
    <message>
        <source>DeconvNet Workbench</source>
        <translation>DeconvNet Workbench</translation>
    </message>
    <message>
        <source>Drop a folder of images here, or open one.
Draw a box around an object and its mask appears. Your images are never changed.</source>
        <translation>将图像文件夹拖放到这里，或打开一个文件夹。
框选一个对象，掩膜就会出现。你的图像绝不会被改动。</translation>
    </message>
    <message>
        <source>Recent projects</source>
        <translation>最近的项目</translation>
    </message>
</context>
<context>
    <name>dn::ui::Workspace</name>
    <message>
        <source>Add class</source>
        <translation>添加类别</translation>
    </message>
    <message>
        <source>Recolour class</source>
        <translation>更改类别颜色</translation>
    </message>
    <message>
        <source>Recolour classes</source>
        <translation>更改各类别颜色</translation>
    </message>
    <message>
        <source>Hide class</source>
        <translation>隐藏类别</translation>
    </message>
    <message>
        <source>Show class</source>
        <translation>显示类别</translation>
    </message>
    <message>
        <source>Lock class</source>
        <translation>锁定类别</translation>
    </message>
    <message>
        <source>Unlock class</source>
        <translation>解锁类别</translation>
    </message>
    <message>
        <source>This class is locked. Unlock it in the list of classes.</source>
        <translation>此类别已锁定。请在类别列表中解锁。</translation>
    </message>
    <message>
        <source>Nothing changed: those pixels are labelled already.</source>
        <translation>没有变化：这些像素已有标注。</translation>
    </message>
    <message>
        <source>The model&apos;s class &quot;%1&quot; is left out, or goes to a locked class.</source>
        <translation>模型的类别“%1”被设为跳过，或对应到已锁定的类别。</translation>
    </message>
    <message>
        <source>Accept object</source>
        <translation>采纳对象</translation>
    </message>
    <message>
        <source>This image has no prediction yet.</source>
        <translation>此图像还没有预测结果。</translation>
    </message>
    <message>
        <source>Accept class</source>
        <translation>采纳类别</translation>
    </message>
    <message>
        <source>Accept prediction</source>
        <translation>采纳预测</translation>
    </message>
    <message>
        <source>Try again when the queued edits are applied (%1 left).</source>
        <translation>请在排队的编辑完成后重试（剩余 %1 项）。</translation>
    </message>
    <message>
        <source>the class cannot be removed, because another image uses it</source>
        <translation>无法移除该类别，因为另一张图像正在使用它</translation>
    </message>
    <message>
        <source>Declare attributes</source>
        <translation>声明属性</translation>
    </message>
    <message>
        <source>Merge classes</source>
        <translation>合并类别</translation>
    </message>
    <message>
        <source>Delete class</source>
        <translation>删除类别</translation>
    </message>
    <message>
        <source>Nothing changed: those pixels are labelled already. Turn on Overlap Objects to add an object there.</source>
        <translation>未作更改：这些像素已有标注。开启“对象可重叠”即可在此处添加对象。</translation>
    </message>
    <message>
        <source>This object is locked. Unlock it in the list of objects.</source>
        <translation>此对象已锁定。请在对象列表中解锁。</translation>
    </message>
    <message>
        <source>Locked or hidden objects were not changed: %1</source>
        <translation>未更改的已锁定或隐藏对象：%1</translation>
    </message>
    <message>
        <source>Hide objects</source>
        <translation>隐藏对象</translation>
    </message>
    <message>
        <source>Show objects</source>
        <translation>显示对象</translation>
    </message>
    <message>
        <source>Lock objects</source>
        <translation>锁定对象</translation>
    </message>
    <message>
        <source>Unlock objects</source>
        <translation>解锁对象</translation>
    </message>
    <message>
        <source>Relabel</source>
        <translation>更改类别</translation>
    </message>
    <message>
        <source>Not pasted: the class of a copied object has been deleted.</source>
        <translation>未粘贴：所复制对象的类别已被删除。</translation>
    </message>
    <message>
        <source>Paste objects</source>
        <translation>粘贴对象</translation>
    </message>
    <message>
        <source>Objects that lie outside this image were not pasted: %1</source>
        <translation>位于此图像之外而未粘贴的对象：%1</translation>
    </message>
    <message>
        <source>Rejecting an object needs a class named &quot;background&quot;.</source>
        <translation>拒绝对象需要一个名为“background”的类别。</translation>
    </message>
    <message>
        <source>Reject object</source>
        <translation>拒绝对象</translation>
    </message>
</context>
<context>
    <name>i18n</name>
    <message>
        <source>Updating masks</source>
        <translation>正在更新掩膜</translation>
    </message>
    <message>
        <source>the class id {} is not between 0 and {}</source>
        <translation>类别 ID {} 不在 0 到 {} 之间</translation>
    </message>
    <message>
        <source>the colour &quot;{}&quot; is not of the form #rrggbb</source>
        <translation>颜色“{}”不是 #rrggbb 形式</translation>
    </message>
    <message>
        <source>the project has no class {}</source>
        <translation>项目中没有类别 {}</translation>
    </message>
    <message>
        <source>Smoothing reach</source>
        <translation>平滑范围</translation>
    </message>
    <message>
        <source>Deviation of the CRF&apos;s position kernel, in pixels</source>
        <translation>CRF 位置核的标准差，单位为像素</translation>
    </message>
    <message>
        <source>Smoothing weight</source>
        <translation>平滑权重</translation>
    </message>
    <message>
        <source>How strongly near pixels pull toward one class</source>
        <translation>相邻像素趋向同一类别的强度</translation>
    </message>
    <message>
        <source>Colour kernel&apos;s reach</source>
        <translation>颜色核范围</translation>
    </message>
    <message>
        <source>Deviation in position of the CRF&apos;s bilateral kernel, in pixels</source>
        <translation>CRF 双边核的位置标准差，单位为像素</translation>
    </message>
    <message>
        <source>Colour tolerance</source>
        <translation>颜色容差</translation>
    </message>
    <message>
        <source>Deviation in colour of the CRF&apos;s bilateral kernel, in levels of 255</source>
        <translation>CRF 双边核的颜色标准差，按 255 级计</translation>
    </message>
    <message>
        <source>Colour kernel&apos;s weight</source>
        <translation>颜色核权重</translation>
    </message>
    <message>
        <source>How strongly pixels of like colour pull toward one class</source>
        <translation>颜色相近的像素趋向同一类别的强度</translation>
    </message>
    <message>
        <source>Iterations</source>
        <translation>迭代次数</translation>
    </message>
    <message>
        <source>Steps of mean field</source>
        <translation>平均场推断的步数</translation>
    </message>
    <message>
        <source>Normalise kernels</source>
        <translation>核归一化</translation>
    </message>
    <message>
        <source>Scale each kernel by its total, as DeepLab does</source>
        <translation>像 DeepLab 那样，将每个核按其总和归一化</translation>
    </message>
    <message>
        <source>the intensity is not BLACK-WHITE within 0 to 65535, such as 0-4095</source>
        <translation>强度范围应为 0 到 65535 之间的“黑点-白点”，例如 0-4095</translation>
    </message>
    <message>
        <source>pages are auto, images or channels</source>
        <translation>分页方式只能是 auto、images 或 channels</translation>
    </message>
    <message>
        <source>TIFF pages</source>
        <translation>TIFF 分页</translation>
    </message>
    <message>
        <source>What the pages of a TIFF are; auto follows the project or the model, and then the file</source>
        <translation>TIFF 各页的含义；“自动”先依照项目或模型，再依照文件</translation>
    </message>
    <message>
        <source>16-bit range</source>
        <translation>16 位范围</translation>
    </message>
    <message>
        <source>BLACK-WHITE for 16-bit images, such as 0-4095; by default the stored range, or else a measured one</source>
        <translation>16 位图像的“黑点-白点”，例如 0-4095；默认使用已保存的范围，没有则实测</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>A model&apos;s name, or a .safetensors file</source>
        <translation>模型名称或 .safetensors 文件</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>auto, cpu, cuda or cuda:N; auto takes a GPU where there is one</source>
        <translation>自动、cpu、cuda 或 cuda:N；“自动”在有 GPU 时使用 GPU</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>auto takes bf16 where the hardware has it</source>
        <translation>“自动”在硬件支持时使用 bf16</translation>
    </message>
    <message>
        <source>the labels are {}x{}, but the prediction is {}x{}</source>
        <translation>标注为 {}×{}，而预测结果为 {}×{}</translation>
    </message>
    <message>
        <source>{} of {} was left out: {}</source>
        <translation>{1} 的 {0} 已跳过：{2}</translation>
    </message>
    <message>
        <source>the line &quot;{}&quot; is not of the form name:R,G,B::</source>
        <translation>“{}”一行不是 name:R,G,B:: 形式</translation>
    </message>
    <message>
        <source>The labels &quot;{}&quot; and &quot;{}&quot; are nearly alike, and were read as two classes</source>
        <translation>标签“{}”与“{}”非常相似，已读作两个类别</translation>
    </message>
    <message>
        <source>{}: image {} was left out: {}</source>
        <translation>{}：图像 {} 已跳过：{}</translation>
    </message>
    <message>
        <source>Reading annotations</source>
        <translation>正在读取标注</translation>
    </message>
    <message>
        <source>The category ids are not all distinct and from 1 to 253, so they were renumbered in order</source>
        <translation>类别 ID 有重复或不在 1 到 253 之间，已按顺序重新编号</translation>
    </message>
    <message>
        <source>annotation {}</source>
        <translation>标注 {}</translation>
    </message>
    <message>
        <source>{} was left out: another image has its id {}</source>
        <translation>{} 已跳过：另一张图像的 ID 也是 {}</translation>
    </message>
    <message>
        <source>annotation {} is of the image {}, which is not listed</source>
        <translation>标注 {} 所属的图像 {} 未列出</translation>
    </message>
    <message>
        <source>COCO&apos;s category ids start at 1, so each is its class&apos;s id plus one</source>
        <translation>COCO 的类别 ID 从 1 开始，因此各 ID 为原类别 ID 加一</translation>
    </message>
    <message>
        <source>the project has no labelled images yet</source>
        <translation>项目中还没有已标注的图像</translation>
    </message>
    <message>
        <source>{} as displayed; one of them ignores the EXIF rotation</source>
        <translation>{}（按显示方向）；其中一方忽略了 EXIF 旋转</translation>
    </message>
    <message>
        <source>CVAT for images (XML)</source>
        <translation>CVAT 图像标注（XML）</translation>
    </message>
    <message>
        <source>Writing images</source>
        <translation>正在写入图像</translation>
    </message>
    <message>
        <source>Images without labels were left out</source>
        <translation>没有标注的图像已跳过</translation>
    </message>
    <message>
        <source>no image could be written</source>
        <translation>未能写入任何图像</translation>
    </message>
    <message>
        <source>cannot be written: {}</source>
        <translation>无法写入：{}</translation>
    </message>
    <message>
        <source>{} (1 image: {})</source>
        <translation>{}（1 张图像：{}）</translation>
    </message>
    <message>
        <source>{} ({} images: {})</source>
        <translation>{}（{} 张图像：{}）</translation>
    </message>
    <message>
        <source>Images with an EXIF rotation were saved again upright, to match their labels</source>
        <translation>带 EXIF 旋转的图像已转正后重新保存，以与标注一致</translation>
    </message>
    <message>
        <source>Matching images</source>
        <translation>正在匹配图像</translation>
    </message>
    <message>
        <source>Importing</source>
        <translation>正在导入</translation>
    </message>
    <message>
        <source>shape {} (&quot;{}&quot;)</source>
        <translation>形状 {}（“{}”）</translation>
    </message>
    <message>
        <source>several images have this mask&apos;s name; name it after the whole name of one, as in a.jpg.png</source>
        <translation>有多张图像与此掩膜同名；请用其中一张的完整文件名为它命名，例如 a.jpg.png</translation>
    </message>
    <message>
        <source>this mask&apos;s image is missing</source>
        <translation>找不到此掩膜对应的图像</translation>
    </message>
    <message>
        <source>Looking at masks</source>
        <translation>正在检查掩膜</translation>
    </message>
    <message>
        <source>{} as {}</source>
        <translation>{} 对应 {}</translation>
    </message>
    <message>
        <source>The masks&apos; values were read in the class list&apos;s order: {}</source>
        <translation>掩膜的取值已按类别列表的顺序读取：{}</translation>
    </message>
    <message>
        <source>There is no classes.txt, so the classes are named after the masks&apos; ids; 255 is ignored</source>
        <translation>没有 classes.txt，因此以掩膜中的 ID 为类别命名；255 表示忽略</translation>
    </message>
    <message>
        <source>There is no classes.txt, so each of the masks&apos; values {} is a class, and 0 is the background</source>
        <translation>没有 classes.txt，因此掩膜的每个取值（{}）各为一个类别，0 为背景</translation>
    </message>
    <message>
        <source>its image</source>
        <translation>其图像</translation>
    </message>
    <message>
        <source>{}: it has {} pages, but {} holds {} image(s); see --pages</source>
        <translation>{}：它有 {} 页，而 {} 含 {} 张图像；参见 --pages</translation>
    </message>
    <message>
        <source>Images and masks</source>
        <translation>图像和掩膜</translation>
    </message>
    <message>
        <source>{}.{} is neither uint8 nor double</source>
        <translation>{}.{} 既不是 uint8 也不是 double</translation>
    </message>
    <message>
        <source>Object measurements (CSV)</source>
        <translation>对象测量值（CSV）</translation>
    </message>
    <message>
        <source>&quot;{:.40}&quot; is not a number</source>
        <translation>“{:.40}”不是数字</translation>
    </message>
    <message>
        <source>A model&apos;s predictions, which nobody has checked, stand as labels</source>
        <translation>未经人工检查的模型预测结果被用作了标注</translation>
    </message>
    <message>
        <source>In images with approved rectangles, all outside them counts as ignored</source>
        <translation>在有已确认矩形的图像中，矩形以外的部分均视为忽略</translation>
    </message>
    <message>
        <source>In images that are not approved yet, unpainted pixels count as ignored</source>
        <translation>在尚未确认的图像中，未涂色的像素视为忽略</translation>
    </message>
    <message>
        <source>DeconvNet Workbench project</source>
        <translation>DeconvNet Workbench 项目</translation>
    </message>
    <message>
        <source>Labels without object ids became one object for each connected patch</source>
        <translation>没有对象 ID 的标注已按连通区域各成一个对象</translation>
    </message>
    <message>
        <source>SBD&apos;s own splits hold images of VOC&apos;s validation list; to leave those out, name a folder that holds both</source>
        <translation>SBD 自带的划分含有 VOC 验证集中的图像；若要排除它们，请指定同时包含两者的文件夹</translation>
    </message>
    <message>
        <source>{}: it is listed, but missing</source>
        <translation>{}：已列出，但文件不存在</translation>
    </message>
    <message>
        <source>CVAT and Datumaro cannot read the class name &quot;{}&quot; in labelmap.txt</source>
        <translation>CVAT 和 Datumaro 无法读取 labelmap.txt 中的类别名称“{}”</translation>
    </message>
    <message>
        <source>Past 254 objects the object mask has 16 bits, which other VOC readers may refuse</source>
        <translation>对象超过 254 个时对象掩膜为 16 位，其他 VOC 读取程序可能不支持</translation>
    </message>
    <message>
        <source>CVAT segmentation masks</source>
        <translation>CVAT 分割掩膜</translation>
    </message>
    <message>
        <source>Reading the boxes</source>
        <translation>正在读取边界框</translation>
    </message>
    <message>
        <source>Images without a label file were read as having no objects, as YOLO does</source>
        <translation>与 YOLO 一致，没有标注文件的图像视为不含对象</translation>
    </message>
    <message>
        <source>row {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>its image is missing</source>
        <translation>找不到其图像</translation>
    </message>
    <message>
        <source>Lost: YOLO numbers its classes from 0 without gaps, so the class ids changed; the names did not</source>
        <translation>有损：YOLO 的类别从 0 起连续编号，因此类别 ID 已改变；名称不变</translation>
    </message>
    <message>
        <source>The parts of an object were joined by lines of no width</source>
        <translation>同一对象的各部分已用零宽度的线相连</translation>
    </message>
    <message>
        <source>YOLO needs a {} split, so data.yaml gives it the images of {}</source>
        <translation>YOLO 需要 {} 划分，因此 data.yaml 让它使用 {} 的图像</translation>
    </message>
    <message>
        <source>YOLO segmentation</source>
        <translation>YOLO 分割</translation>
    </message>
    <message>
        <source>Downloading {}</source>
        <translation>正在下载 {}</translation>
    </message>
    <message>
        <source>the server sent too little</source>
        <translation>服务器发送的数据不完整</translation>
    </message>
    <message>
        <source>Could not download {}: {}. Fetch {} ({:.0f} MB, SHA-256 {}) and save it as {}</source>
        <translation>无法下载 {}：{}。请自行获取 {}（{:.0f} MB，SHA-256 {}）并保存为 {}</translation>
    </message>
    <message>
        <source>Waiting for another download of {}</source>
        <translation>正在等待 {} 的另一个下载任务</translation>
    </message>
    <message>
        <source>libcurl could not start</source>
        <translation>libcurl 无法启动</translation>
    </message>
    <message>
        <source>a prompt needs a box or an included point</source>
        <translation>提示需要一个框或一个包含点</translation>
    </message>
    <message>
        <source>Scoring boxes</source>
        <translation>正在为候选框打分</translation>
    </message>
    <message>
        <source>The defaults</source>
        <translation>默认设置</translation>
    </message>
    <message>
        <source>As the paper describes it</source>
        <translation>按论文所述</translation>
    </message>
    <message>
        <source>As the authors&apos; released code runs it</source>
        <translation>按作者发布的代码</translation>
    </message>
    <message>
        <source>Boxes</source>
        <translation>候选框数</translation>
    </message>
    <message>
        <source>How many of the best proposals are scored; 0 for 50, or one for each small object</source>
        <translation>为多少个最佳候选框打分；0 表示 50 个，或每个小对象一个</translation>
    </message>
    <message>
        <source>Proposals</source>
        <translation>候选框来源</translation>
    </message>
    <message>
        <source>Where boxes come from; a model that proposes none gets Edge Boxes</source>
        <translation>候选框从何而来；模型自身不生成候选框时使用 Edge Boxes</translation>
    </message>
    <message>
        <source>Edge model</source>
        <translation>边缘模型</translation>
    </message>
    <message>
        <source>A structured forest (OpenCV&apos;s model.yml.gz) for Edge Boxes, as in the paper</source>
        <translation>供 Edge Boxes 使用的结构化森林（OpenCV 的 model.yml.gz），与论文相同</translation>
    </message>
    <message>
        <source>Least box side</source>
        <translation>最小框边长</translation>
    </message>
    <message>
        <source>Pass over proposals with a shorter side, in pixels</source>
        <translation>跳过边长小于此值的候选框，单位为像素</translation>
    </message>
    <message>
        <source>Aggregation</source>
        <translation>聚合方式</translation>
    </message>
    <message>
        <source>How the boxes&apos; scores combine at a pixel</source>
        <translation>各候选框的得分在同一像素上如何合并</translation>
    </message>
    <message>
        <source>Result from</source>
        <translation>结果来源</translation>
    </message>
    <message>
        <source>The per-box map, the whole-image map, or the mean of the two</source>
        <translation>逐框得分图、整图得分图，或两者的平均</translation>
    </message>
    <message>
        <source>Ensemble</source>
        <translation>集成方式</translation>
    </message>
    <message>
        <source>The mean of the two maps&apos; probabilities, or the product of their scores as in the authors&apos; release</source>
        <translation>取两张得分图概率的平均，或像作者发布的代码那样取得分的乘积</translation>
    </message>
    <message>
        <source>Box weight</source>
        <translation>逐框权重</translation>
    </message>
    <message>
        <source>The per-box map&apos;s share of the ensemble; negative for the model&apos;s own</source>
        <translation>逐框得分图在集成中所占的比重；负数表示使用模型自带的值</translation>
    </message>
    <message>
        <source>Refine the edges with the dense CRF, if it helped the model in validation</source>
        <translation>若全连接 CRF 在验证中对该模型有帮助，就用它细化边缘</translation>
    </message>
    <message>
        <source>CRF for any model</source>
        <translation>始终使用 CRF</translation>
    </message>
    <message>
        <source>Use the CRF even if it did not help the model in validation</source>
        <translation>即使 CRF 在验证中对该模型没有帮助也使用它</translation>
    </message>
    <message>
        <source>Segmenting tiles</source>
        <translation>正在分割图块</translation>
    </message>
    <message>
        <source>cannot be opened as a zip archive: {}</source>
        <translation>无法作为 zip 压缩包打开：{}</translation>
    </message>
    <message>
        <source>Unpacking</source>
        <translation>正在解压</translation>
    </message>
    <message>
        <source>{}: the entry {} points outside the archive</source>
        <translation>{}：条目 {} 指向压缩包之外</translation>
    </message>
    <message>
        <source>{}: the entry {} is unreadable: {}</source>
        <translation>{}：条目 {} 无法读取：{}</translation>
    </message>
    <message>
        <source>Packing</source>
        <translation>正在压缩</translation>
    </message>
    <message>
        <source>not a Caffe model</source>
        <translation>不是 Caffe 模型</translation>
    </message>
    <message>
        <source>not a Caffe model: it has no layer with weights</source>
        <translation>不是 Caffe 模型：没有带权重的层</translation>
    </message>
    <message>
        <source>cannot be read: {}</source>
        <translation>无法读取：{}</translation>
    </message>
    <message>
        <source>is an empty file</source>
        <translation>是空文件</translation>
    </message>
    <message>
        <source>is not a JPEG, PNG, TIFF, BMP or WebP image</source>
        <translation>不是 JPEG、PNG、TIFF、BMP 或 WebP 图像</translation>
    </message>
    <message>
        <source>is not UTF-8 text; save it as UTF-8</source>
        <translation>不是 UTF-8 文本；请另存为 UTF-8</translation>
    </message>
    <message>
        <source>cannot be listed: {}</source>
        <translation>无法列出其内容：{}</translation>
    </message>
    <message>
        <source>must end in .png, .jpg, .tif, .bmp or .webp</source>
        <translation>扩展名必须是 .png、.jpg、.tif、.bmp 或 .webp</translation>
    </message>
    <message>
        <source>cannot be encoded: {}</source>
        <translation>无法编码：{}</translation>
    </message>
    <message>
        <source>has more than 65,535 colours, so it is not a mask</source>
        <translation>颜色超过 65,535 种，不是掩膜</translation>
    </message>
    <message>
        <source>Each page of a multi-page TIFF is taken as an image; --pages channels takes them as the channels of one</source>
        <translation>多页 TIFF 的每一页被视为一张图像；使用 --pages channels 可将它们视为同一图像的各通道</translation>
    </message>
    <message>
        <source>a mask cannot be encoded: {}</source>
        <translation>无法编码掩膜：{}</translation>
    </message>
    <message>
        <source>unknown tensor type &apos;{}&apos;</source>
        <translation>未知的张量类型“{}”</translation>
    </message>
    <message>
        <source>not a safetensors file</source>
        <translation>不是 safetensors 文件</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>a CUDA kernel failed: {}</source>
        <translation>CUDA 内核执行失败：{}</translation>
    </message>
    <message>
        <source>Encoding the image</source>
        <translation>正在编码图像</translation>
    </message>
    <message>
        <source>no such file, and there are no models in {} or {}</source>
        <translation>没有此文件，{} 和 {} 中也没有模型</translation>
    </message>
    <message>
        <source>Measuring batch norm</source>
        <translation>正在测量批归一化统计量</translation>
    </message>
    <message>
        <source>no NVIDIA driver is installed</source>
        <translation>未安装 NVIDIA 驱动程序</translation>
    </message>
    <message>
        <source>unknown device &apos;{}&apos;: use auto, cpu, cuda or cuda:N</source>
        <translation>未知的设备“{}”：请使用 auto、cpu、cuda 或 cuda:N</translation>
    </message>
    <message>
        <source>device &apos;{}&apos; is not available: {}</source>
        <translation>设备“{}”不可用：{}</translation>
    </message>
    <message>
        <source>not a structured edge model in OpenCV&apos;s format (model.yml.gz)</source>
        <translation>不是 OpenCV 格式的结构化边缘模型（model.yml.gz）</translation>
    </message>
    <message>
        <source>no such file</source>
        <translation>没有此文件</translation>
    </message>
    <message>
        <source>No trainer on this computer has the run: it was killed, the computer was restarted, or the folder is a copy.</source>
        <translation>本机上没有训练程序在执行此任务：它已被终止、计算机已重启，或此文件夹是副本。</translation>
    </message>
    <message>
        <source>could not be started: {}</source>
        <translation>无法启动：{}</translation>
    </message>
    <message>
        <source>stop the run before deleting it</source>
        <translation>请先停止训练任务再删除</translation>
    </message>
    <message>
        <source>The trainer was ended by signal {} ({}), as happens when memory runs out.</source>
        <translation>训练程序被信号 {}（{}）终止，内存耗尽时会出现这种情况。</translation>
    </message>
    <message>
        <source>The trainer was ended by signal {} ({}).</source>
        <translation>训练程序被信号 {}（{}）终止。</translation>
    </message>
    <message>
        <source>Waiting for the runs ahead</source>
        <translation>正在等待排在前面的任务</translation>
    </message>
    <message>
        <source>{} ranks were started, but MPI joined {}; under Slurm, use srun --mpi=pmix</source>
        <translation>启动了 {} 个进程，但 MPI 只连接了 {} 个；在 Slurm 下请使用 srun --mpi=pmix</translation>
    </message>
    <message>
        <source>Predicting</source>
        <translation>正在预测</translation>
    </message>
    <message>
        <source>Drawing the sample project</source>
        <translation>正在生成示例项目</translation>
    </message>
    <message>
        <source>unknown field &apos;{}&apos;</source>
        <translation>未知的字段“{}”</translation>
    </message>
    <message>
        <source>another trainer is using this run</source>
        <translation>另一个训练程序正在使用此任务</translation>
    </message>
    <message>
        <source>Recipe</source>
        <translation>训练方案</translation>
    </message>
    <message>
        <source>A bundled recipe&apos;s name (quick, paper, ...), or a recipe file</source>
        <translation>内置方案的名称（quick、paper 等），或方案文件</translation>
    </message>
    <message>
        <source>The architecture to train, in place of the recipe&apos;s</source>
        <translation>要训练的网络结构，用于替代方案中的设置</translation>
    </message>
    <message>
        <source>Starting weights</source>
        <translation>初始权重</translation>
    </message>
    <message>
        <source>A model&apos;s name or file, &apos;vgg16&apos; or &apos;none&apos;, in place of the recipe&apos;s</source>
        <translation>模型名称或文件、“vgg16”或“none”，用于替代方案中的设置</translation>
    </message>
    <message>
        <source>Training split</source>
        <translation>训练集</translation>
    </message>
    <message>
        <source>The split to learn from; by default &apos;train&apos;, or all of a flat data set</source>
        <translation>用于学习的划分；默认为“train”，数据集未作划分时则为全部</translation>
    </message>
    <message>
        <source>Validation split</source>
        <translation>验证集</translation>
    </message>
    <message>
        <source>The split that picks the best weights; by default images are held out</source>
        <translation>用于挑选最佳权重的划分；默认留出一部分图像</translation>
    </message>
    <message>
        <source>Stages</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>The names of the recipe&apos;s stages to run, with commas between; by default all</source>
        <translation>要执行的方案阶段的名称，以英文逗号分隔；默认为全部</translation>
    </message>
    <message>
        <source>A structured forest (OpenCV&apos;s model.yml.gz) for the recipe&apos;s Edge Boxes</source>
        <translation>供方案中的 Edge Boxes 使用的结构化森林（OpenCV 的 model.yml.gz）</translation>
    </message>
    <message>
        <source>auto, cpu, cuda or cuda:N</source>
        <translation>自动、cpu、cuda 或 cuda:N</translation>
    </message>
    <message>
        <source>Time budget (s)</source>
        <translation>时间预算（秒）</translation>
    </message>
    <message>
        <source>Seconds for this whole call; the schedule is fitted to them</source>
        <translation>本次训练的总秒数；训练计划会据此调整</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Steps of all stages together, in place of the recipe&apos;s</source>
        <translation>所有阶段的总步数，用于替代方案中的设置</translation>
    </message>
    <message>
        <source>Batch</source>
        <translation>批大小</translation>
    </message>
    <message>
        <source>Examples in a step, in place of the recipe&apos;s</source>
        <translation>每一步的样本数，用于替代方案中的设置</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>The highest rate, in place of the recipe&apos;s</source>
        <translation>最高学习率，用于替代方案中的设置</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Decides the starting weights and every example</source>
        <translation>决定初始权重和每一个样本</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Go on from the run&apos;s checkpoint, or start afresh if it has none</source>
        <translation>从任务的检查点继续；没有检查点则从头开始</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Only check the data and draw each stage&apos;s examples to RUN/examples/</source>
        <translation>只检查数据，并把各阶段的样本绘制到 RUN/examples/</translation>
    </message>
    <message>
        <source>the weights &apos;{}&apos; are no longer finite; try a lower learning rate</source>
        <translation>权重“{}”出现了非有限值；请尝试降低学习率</translation>
    </message>
    <message>
        <source>the time limit allows only {} of the {} box-only images</source>
        <translation>受时间限制，{1} 张只有边界框的图像中只能处理 {0} 张</translation>
    </message>
    <message>
        <source>Drawing masks from boxes</source>
        <translation>正在由框生成掩膜</translation>
    </message>
    <message>
        <source>NCCL could not add up the gradients: {}</source>
        <translation>NCCL 未能汇总梯度：{}</translation>
    </message>
    <message>
        <source>{}: {} of {}</source>
        <translation>{}：{} / {}</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>正在训练</translation>
    </message>
    <message>
        <source>these weights are for {}, not {}</source>
        <translation>这些权重属于 {}，而不是 {}</translation>
    </message>
    <message>
        <source>NCCL could not join the ranks&apos; GPUs, so gradients go through the host, which is slower</source>
        <translation>NCCL 未能连接各进程的 GPU，梯度将经由主机传递，速度较慢</translation>
    </message>
    <message>
        <source>{}: step {}, loss {:.3f}</source>
        <translation>{}：第 {} 步，损失 {:.3f}</translation>
    </message>
    <message>
        <source>Reading the labels</source>
        <translation>正在读取标注</translation>
    </message>
    <message>
        <source>the time limit allows reading only {} of the {} images</source>
        <translation>受时间限制，{1} 张图像中只能读取 {0} 张</translation>
    </message>
    <message>
        <source>no pixel of any image is labelled</source>
        <translation>所有图像中都没有已标注的像素</translation>
    </message>
    <message>
        <source>these classes have no examples, and will not be learned: {}</source>
        <translation>以下类别没有样本，不会被学习：{}</translation>
    </message>
    <message>
        <source>Encoding the images</source>
        <translation>正在编码各图像</translation>
    </message>
    <message>
        <source>the time limit allows learning from only {} of the {} images or tiles</source>
        <translation>受时间限制，{1} 张图像或图块中只能学习 {0} 张</translation>
    </message>
    <message>
        <source>stopped at {:.0f}%; add --resume to go on</source>
        <translation>已在 {:.0f}% 处停止；加上 --resume 即可继续</translation>
    </message>
    <message>
        <source>mean IoU {:.3f} on {} validation image(s), at step {}</source>
        <translation>平均 IoU {:.3f}（{} 张验证图像，第 {} 步）</translation>
    </message>
    <message>
        <source>the chart could not be drawn to a temporary file</source>
        <translation>无法将图表绘制到临时文件</translation>
    </message>
    <message>
        <source>Loading the model</source>
        <translation>正在加载模型</translation>
    </message>
    <message>
        <source>the image is no longer in the data set</source>
        <translation>此图像已不在数据集中</translation>
    </message>
    <message>
        <source>Another program changed {} while the project was open. Your work is saved in its place, and that program&apos;s version is kept as {}</source>
        <translation>项目打开期间，另一个程序修改了 {}。你的工作已保存在原位置，该程序的版本保留为 {}</translation>
    </message>
    <message>
        <source>Copying {} from the Hugging Face cache</source>
        <translation>正在从 Hugging Face 缓存复制 {}</translation>
    </message>
    <message>
        <source>Discarded {}, which had the wrong checksum</source>
        <translation>已丢弃校验和不符的 {}</translation>
    </message>
    <message>
        <source>Verifying {}</source>
        <translation>正在校验 {}</translation>
    </message>
    <message>
        <source>Ignoring {}: its SHA-256 is not {}</source>
        <translation>已忽略 {}：其 SHA-256 不是 {}</translation>
    </message>
    <message>
        <source>is a symbolic link, not an incomplete download. Move or delete it.</source>
        <translation>是符号链接，而不是未完成的下载。请移动或删除它。</translation>
    </message>
    <message>
        <source>the server requires authentication (HTTP 401); set HF_TOKEN, or check the credentials in HF_ENDPOINT</source>
        <translation>服务器要求身份验证（HTTP 401）；请设置 HF_TOKEN，或检查 HF_ENDPOINT 中的凭据</translation>
    </message>
    <message>
        <source>the server rejected the token from {} (HTTP 401)</source>
        <translation>服务器拒绝了来自 {} 的令牌（HTTP 401）</translation>
    </message>
    <message>
        <source>access to {} is denied (HTTP 403); check that HF_TOKEN and any proxy permit it</source>
        <translation>对 {} 的访问被拒绝（HTTP 403）；请检查 HF_TOKEN 和代理是否允许访问</translation>
    </message>
    <message>
        <source>the server has no {} in {} at commit {} (HTTP 404)</source>
        <translation>服务器上 {1} 的提交 {2} 中没有 {0}（HTTP 404）</translation>
    </message>
    <message>
        <source>the server&apos;s rate limit is exceeded (HTTP 429)</source>
        <translation>已超出服务器的速率限制（HTTP 429）</translation>
    </message>
    <message>
        <source>the server returned HTTP {}</source>
        <translation>服务器返回 HTTP {}</translation>
    </message>
    <message>
        <source>Waiting to retry the download of {}</source>
        <translation>正在等待重试下载 {}</translation>
    </message>
    <message>
        <source>offline mode is on, and the cache {} has no copy; unset {} to download it</source>
        <translation>离线模式已开启，且缓存 {} 中没有副本；取消设置 {} 即可下载</translation>
    </message>
    <message>
        <source>Downloading {} without a token: {}</source>
        <translation>将不使用令牌下载 {}：{}</translation>
    </message>
    <message>
        <source>{}; try again in {} s</source>
        <translation>{}；请在 {} 秒后重试</translation>
    </message>
    <message>
        <source>Could not download {}: {}. Retry {} of {} in {:g} s</source>
        <translation>无法下载 {0}：{1}。将在 {4:g} 秒后重试（第 {2} 次，共 {3} 次）</translation>
    </message>
    <message>
        <source>{}, so its metadata cannot be removed</source>
        <translation>{}，因此无法移除其元数据</translation>
    </message>
    <message>
        <source>has malformed OME-XML ({})</source>
        <translation>其 OME-XML 格式有误（{}）</translation>
    </message>
    <message>
        <source>uses TIFF&apos;s obsolete JPEG compression</source>
        <translation>使用了 TIFF 已废弃的 JPEG 压缩</translation>
    </message>
    <message>
        <source>contains the input {}; choose another output path</source>
        <translation>包含输入 {}；请另选输出路径</translation>
    </message>
    <message>
        <source>is an input, and inputs are never replaced; choose another output path</source>
        <translation>是输入文件，输入文件不会被替换；请另选输出路径</translation>
    </message>
    <message>
        <source>exists and is not a regular file; choose another output path</source>
        <translation>已存在且不是普通文件；请另选输出路径</translation>
    </message>
    <message>
        <source>exists and is not an unmodified output of `{}`; choose another output path, or replace it with --overwrite</source>
        <translation>已存在，且不是 `{}` 写出后未经修改的文件；请另选输出路径，或用 --overwrite 替换</translation>
    </message>
    <message>
        <source>two outputs would be written to this file; choose separate output paths</source>
        <translation>两个输出将写入同一文件；请选择不同的输出路径</translation>
    </message>
    <message>
        <source>{} (the first of {} such files)</source>
        <translation>{}（共 {} 个此类文件，这是第一个）</translation>
    </message>
    <message>
        <source>exists already and is not a directory; choose a new or empty directory</source>
        <translation>已存在且不是文件夹；请选择新的或空的文件夹</translation>
    </message>
    <message>
        <source>exists already and contains files that `{}` may not replace; choose a new or empty directory</source>
        <translation>已存在，且包含 `{}` 不能替换的文件；请选择新的或空的文件夹</translation>
    </message>
    <message>
        <source>the image cannot be encoded as a TIFF</source>
        <translation>无法将图像编码为 TIFF</translation>
    </message>
    <message>
        <source>libtorch_cuda did not load ({}); ./run build installs CUDA for a Turing or later GPU with driver 580 or later</source>
        <translation>无法加载 libtorch_cuda（{}）；对于 Turing 或更新的 GPU 且驱动版本不低于 580，./run build 会安装 CUDA</translation>
    </message>
    <message>
        <source>the NVIDIA driver reports no GPU</source>
        <translation>NVIDIA 驱动未报告任何 GPU</translation>
    </message>
    <message>
        <source>cuda:{} cannot run a kernel ({})</source>
        <translation>cuda:{} 无法运行核函数（{}）</translation>
    </message>
    <message>
        <source>there are {} GPUs, from cuda:0</source>
        <translation>共有 {} 块 GPU，从 cuda:0 开始编号</translation>
    </message>
    <message>
        <source>using the CPU: {}</source>
        <translation>改用 CPU：{}</translation>
    </message>
    <message>
        <source>the directory is not a training run</source>
        <translation>该目录不是训练任务的目录</translation>
    </message>
    <message>
        <source>the checkpoint is missing, so the run cannot be resumed; train into a new directory, with --start set to this run&apos;s best.safetensors</source>
        <translation>缺少检查点，无法继续此任务；请训练到新目录，并将 --start 设为此任务的 best.safetensors</translation>
    </message>
    <message>
        <source>the run has already finished its {} steps, so nothing was trained; to train further, pass a larger --steps or a --time-limit</source>
        <translation>此任务已完成全部 {} 步，因此未进行训练；如需继续训练，请指定更大的 --steps 或 --time-limit</translation>
    </message>
    <message>
        <source>the validation set has changed; best.safetensors has a mean IoU of {:.3f} on the new one</source>
        <translation>验证集已改变；best.safetensors 在新验证集上的平均 IoU 为 {:.3f}</translation>
    </message>
    <message>
        <source>no labels were recognised. Expected a project, images with their masks, or a VOC, COCO, labelme, YOLO or CVAT data set; specify the directory that contains both the images and the labels</source>
        <translation>此处未识别出标注。可以是项目、图像及其掩膜，或 VOC、COCO、labelme、YOLO、CVAT 数据集；请指定同时包含图像和标注的目录</translation>
    </message>
    <message>
        <source>contains labels ({}), but none of their images, such as {}. Move the images to the labels&apos; directory, or specify their directory with convert&apos;s --images</source>
        <translation>其中有标注（{}），却没有对应的图像，例如 {}。请把图像放在标注旁边，或用 convert 命令的 --images 指定图像目录</translation>
    </message>
    <message>
        <source>the data set ({}) has no image with readable labels</source>
        <translation>已识别出格式（{}），但没有任何图像带有可读的标注</translation>
    </message>
    <message>
        <source>unknown split &quot;{}&quot;: the data set has no splits</source>
        <translation>没有划分“{}”：此数据集未作划分</translation>
    </message>
    <message>
        <source>unknown split &quot;{}&quot;; available splits: {}</source>
        <translation>没有划分“{}”，只有 {}</translation>
    </message>
    <message>
        <source>the annotation declares an image of {} x {} pixels, but {} is {} x {}</source>
        <translation>它对应 {} × {} 像素的图像，而 {} 为 {} × {}</translation>
    </message>
    <message>
        <source>no such file or directory</source>
        <translation>没有此文件或目录</translation>
    </message>
    <message>
        <source>the polygon is not a list of x, y pairs</source>
        <translation>其多边形不是成对的 x、y 列表</translation>
    </message>
    <message>
        <source>the RLE has a negative run length ({:.15g})</source>
        <translation>RLE 含有负的游程长度（{:.15g}）</translation>
    </message>
    <message>
        <source>the RLE&apos;s &apos;counts&apos; or &apos;size&apos; is missing or empty</source>
        <translation>RLE 的“counts”或“size”缺失或为空</translation>
    </message>
    <message>
        <source>panoptic annotations are not supported; expected COCO instance annotations</source>
        <translation>这是全景分割标注；只能读取 COCO 的实例分割文件</translation>
    </message>
    <message>
        <source>&apos;segmentation&apos; is neither a list of polygons nor an RLE</source>
        <translation>其 segmentation 既不是多边形也不是 RLE</translation>
    </message>
    <message>
        <source>a polygon requires at least 3 points</source>
        <translation>多边形至少需要三个点</translation>
    </message>
    <message>
        <source>&apos;file_name&apos; is missing or empty</source>
        <translation>缺少 file_name</translation>
    </message>
    <message>
        <source>category {} is not declared</source>
        <translation>其类别 {} 未声明</translation>
    </message>
    <message>
        <source>the RLE&apos;s size is [{}, {}]; expected the image&apos;s [height, width], [{}, {}]</source>
        <translation>RLE 的尺寸为 [{}, {}]；应为图像的 [高, 宽]，即 [{}, {}]</translation>
    </message>
    <message>
        <source>a line exceeds the maximum length of {} bytes</source>
        <translation>有一行超过了 {} 字节的长度上限</translation>
    </message>
    <message>
        <source>duplicate class name &quot;{}&quot;</source>
        <translation>类别“{}”出现了两次</translation>
    </message>
    <message>
        <source>declares no classes</source>
        <translation>未列出任何类别</translation>
    </message>
    <message>
        <source>declares different classes from {}; specify a single data set</source>
        <translation>列出的类别与 {} 不同；请只指定一个数据集</translation>
    </message>
    <message>
        <source>the class count exceeds the limit of {}, including the background</source>
        <translation>类别数（含背景）超过上限 {}</translation>
    </message>
    <message>
        <source>the shape has no label</source>
        <translation>没有标签</translation>
    </message>
    <message>
        <source>unknown label &quot;{}&quot;</source>
        <translation>标签“{}”未知</translation>
    </message>
    <message>
        <source>the masks have more distinct values than the limit of {} classes. Threshold anti-aliased edges, and store object ids in an objects directory</source>
        <translation>掩膜中的取值多于类别上限 {}。请先把柔化的边缘变为硬边缘；对象 ID 应放在 objects 目录中</translation>
    </message>
    <message>
        <source>the masks contain the values {}, whose mapping to the {} declared classes is ambiguous. List one class for each grey level in ascending order, or specify the class colours in labelmap.txt as name:R,G,B::</source>
        <translation>掩膜中的取值为 {}，无法确定它们各自对应已声明的 {} 个类别中的哪一个。请按从暗到亮的顺序为每个灰度级列出一个类别，或在 labelmap.txt 中以 name:R,G,B:: 的形式给出各类别的颜色</translation>
    </message>
    <message>
        <source>the masks contain the values {} and up to {}: too many for grey levels, and above the maximum class id, {}</source>
        <translation>掩膜中的取值为 {}，最大到 {}：作为灰度级太多，又超出了最后一个类别 ID {}</translation>
    </message>
    <message>
        <source>contains the value {}, which matches none of the {} declared classes</source>
        <translation>含有取值 {}，不属于已声明的 {} 个类别</translation>
    </message>
    <message>
        <source>the RLE string is truncated</source>
        <translation>其 RLE 字符串不完整</translation>
    </message>
    <message>
        <source>the RLE string is malformed</source>
        <translation>其 RLE 字符串格式有误</translation>
    </message>
    <message>
        <source>the RLE run length {} is out of range</source>
        <translation>RLE 游程长度 {} 超出范围</translation>
    </message>
    <message>
        <source>the RLE covers {} pixels instead of {}</source>
        <translation>其 RLE 覆盖 {} 个像素，而应为 {} 个</translation>
    </message>
    <message>
        <source>the coordinate {:.15g} exceeds the maximum magnitude of {:.15g}</source>
        <translation>坐标 {:.15g} 的绝对值超过上限 {:.15g}</translation>
    </message>
    <message>
        <source>the object count of {} exceeds the limit of 65,535</source>
        <translation>{} 的对象数超过上限 65,535</translation>
    </message>
    <message>
        <source>the mask&apos;s bounding box is empty</source>
        <translation>其边界框为空</translation>
    </message>
    <message>
        <source>the mask&apos;s bounding box is larger than the image</source>
        <translation>其边界框比图像还大</translation>
    </message>
    <message>
        <source>invalid XML: {} at byte {}</source>
        <translation>不是有效的 XML：{}（第 {} 字节）</translation>
    </message>
    <message>
        <source>XML nesting exceeds the limit of {} levels</source>
        <translation>其 XML 嵌套超过上限 {} 层</translation>
    </message>
    <message>
        <source>&apos;points&apos; is not a list of x, y pairs</source>
        <translation>其点不是成对的 x、y</translation>
    </message>
    <message>
        <source>&apos;points&apos; is missing or empty</source>
        <translation>没有任何点</translation>
    </message>
    <message>
        <source>a {} requires 2 points</source>
        <translation>{} 需要两个点</translation>
    </message>
    <message>
        <source>unknown shape_type &quot;{}&quot;</source>
        <translation>其 shape_type“{}”未知</translation>
    </message>
    <message>
        <source>the image&apos;s prediction no longer exists</source>
        <translation>其预测结果已不存在</translation>
    </message>
    <message>
        <source>the prediction has the unknown class {}; predict the image again</source>
        <translation>其预测结果含有未知类别 {}；请重新预测</translation>
    </message>
    <message>
        <source>the value {:.15g} is not an integer id from 0 to 255</source>
        <translation>值 {:.15g} 不是 0 到 255 之间的整数编号</translation>
    </message>
    <message>
        <source>is corrupt, or not a MATLAB file with the matrix {}.{}</source>
        <translation>已损坏，或不是含有矩阵 {}.{} 的 MATLAB 文件</translation>
    </message>
    <message>
        <source>the value {} is not a VOC class id</source>
        <translation>含有 {}，不属于 VOC 的任何类别</translation>
    </message>
    <message>
        <source>SBD cannot be merged into a VOC data set that does not have VOC&apos;s 21 classes</source>
        <translation>其中与 SBD 放在一起的 VOC 数据集不是 VOC 的 21 个类别</translation>
    </message>
    <message>
        <source>merging SBD requires VOC&apos;s ImageSets/Segmentation/val.txt, to exclude the validation images</source>
        <translation>合并 SBD 需要 VOC 的 ImageSets/Segmentation/val.txt，以便排除其中的图像</translation>
    </message>
    <message>
        <source>&apos;names&apos; has the negative class index {}</source>
        <translation>“names”含有负的类别索引 {}</translation>
    </message>
    <message>
        <source>the YAML file exceeds the size limit of 1 MB</source>
        <translation>超过 YAML 文件 1 MB 的上限</translation>
    </message>
    <message>
        <source>invalid YAML at line {}: {}</source>
        <translation>不是有效的 YAML：第 {} 行：{}</translation>
    </message>
    <message>
        <source>contains YOLO labels, but no data.yaml or classes.txt that declares the classes</source>
        <translation>看起来是 YOLO 格式，但没有给出类别名称的 data.yaml 或 classes.txt</translation>
    </message>
    <message>
        <source>class index {:.15g} is not declared</source>
        <translation>类别索引 {:.15g} 未声明</translation>
    </message>
    <message>
        <source>the coordinates are not x, y pairs</source>
        <translation>其坐标不是成对的 x、y</translation>
    </message>
    <message>
        <source>the coordinates are not normalised to 0..1</source>
        <translation>其坐标未归一化到 0..1</translation>
    </message>
    <message>
        <source>duplicate annotation for the image {}</source>
        <translation>另一份标注也对应同一张图像 {}</translation>
    </message>
    <message>
        <source>the image&apos;s object count exceeds the limit of 65,535</source>
        <translation>一张图像最多容纳 65,535 个对象</translation>
    </message>
    <message>
        <source>{}; delete this corrupt cache file to recompute the proposals</source>
        <translation>{}；请删除这个已损坏的缓存文件，以重新计算候选框</translation>
    </message>
    <message>
        <source>has {} entries, which exceeds the limit of {}</source>
        <translation>有 {} 个条目，超过上限 {}</translation>
    </message>
    <message>
        <source>the uncompressed size exceeds the limit of {} times the archive size; extract it manually if you trust it</source>
        <translation>解压后超过自身大小的 {} 倍这一上限；如果信任此文件，请自行解压</translation>
    </message>
    <message>
        <source>extraction requires {} MB, which exceeds the free space in {}</source>
        <translation>解压需要 {} MB，超过 {} 的可用空间</translation>
    </message>
    <message>
        <source>the entry exceeds its declared size of {} bytes</source>
        <translation>该条目超过了其声明的大小（{} 字节）</translation>
    </message>
    <message>
        <source>the weight count of layer &apos;{}&apos; does not match its shape</source>
        <translation>层“{}”的权重与其形状不符</translation>
    </message>
    <message>
        <source>the file is truncated, or is not a Caffe model</source>
        <translation>文件不完整，或不是 Caffe 模型</translation>
    </message>
    <message>
        <source>is truncated, or has no TIFF directory, from page {} on</source>
        <translation>从第 {} 页起不完整，或缺少页索引</translation>
    </message>
    <message>
        <source>is corrupt or truncated: the header cannot be read</source>
        <translation>已损坏或不完整：无法读取文件头</translation>
    </message>
    <message>
        <source>is corrupt, or too large for the available memory</source>
        <translation>已损坏，或因过大而可用内存不足</translation>
    </message>
    <message>
        <source>is corrupt, or is a TIFF with 32-bit samples; at most 16 bits per sample are supported</source>
        <translation>已损坏，或是 32 位采样的 TIFF；最多只能读取 16 位</translation>
    </message>
    <message>
        <source>is corrupt or truncated</source>
        <translation>已损坏或不完整</translation>
    </message>
    <message>
        <source>is {} x {} pixels, which exceeds the limit of {} megapixels</source>
        <translation>尺寸为 {} × {} 像素，超过 {} 百万像素的上限</translation>
    </message>
    <message>
        <source>has {} channels, which exceeds the limit of {}; if they are pages, read them as images</source>
        <translation>有 {} 个通道，超过上限 {}；如果它们其实是页，请作为独立图像读取</translation>
    </message>
    <message>
        <source>the pages cannot be channels, since they are not all greyscale with the same size and bit depth</source>
        <translation>各页并非都是尺寸和位深相同的灰度图，因此不能作为通道</translation>
    </message>
    <message>
        <source>is a JPEG, whose lossy compression has altered the mask values; save the mask as PNG</source>
        <translation>是 JPEG 文件，压缩已破坏掩膜的取值；请将掩膜保存为 PNG</translation>
    </message>
    <message>
        <source>is not a valid PNG, or is truncated</source>
        <translation>不是完整的 PNG</translation>
    </message>
    <message>
        <source>contains colours; expected greyscale values or palette indices</source>
        <translation>应含 ID，实际含有的却是颜色</translation>
    </message>
    <message>
        <source>contains values above the maximum class id, 255</source>
        <translation>含有大于 255（最大的类别 ID）的值</translation>
    </message>
    <message>
        <source>the TIFF strip byte counts are missing</source>
        <translation>未注明各条带的大小</translation>
    </message>
    <message>
        <source>the model reads TIFF pages as channels, but the project reads them as images</source>
        <translation>模型把 TIFF 的各页视为通道，而项目把它们视为图像</translation>
    </message>
    <message>
        <source>the model reads TIFF pages as images, but the project reads them as channels</source>
        <translation>模型把 TIFF 的各页视为图像，而项目把它们视为通道</translation>
    </message>
    <message>
        <source>the file is truncated: the data_offsets of tensor &apos;{}&apos; are out of range</source>
        <translation>文件不完整：张量“{}”超出了文件末尾</translation>
    </message>
    <message>
        <source>tensor &apos;{}&apos; has an invalid shape</source>
        <translation>张量“{}”的形状无效</translation>
    </message>
    <message>
        <source>the shape of tensor &apos;{}&apos; requires {} bytes, but its data has {}</source>
        <translation>张量“{}”的形状需要 {} 字节，但其数据有 {} 字节</translation>
    </message>
    <message>
        <source>the file is truncated in its header</source>
        <translation>文件头不完整</translation>
    </message>
    <message>
        <source>the header is corrupt: a size is not an integer</source>
        <translation>文件头已损坏：有一个尺寸不是整数</translation>
    </message>
    <message>
        <source>the tensors overlap, or do not cover the data section</source>
        <translation>其张量相互重叠，或文件中有未使用的部分</translation>
    </message>
    <message>
        <source>the header is corrupt: {}</source>
        <translation>文件头已损坏：{}</translation>
    </message>
    <message>
        <source>the model has {} classes; expected 1 to {}</source>
        <translation>模型有 {} 个类别；应为 1 到 {} 个</translation>
    </message>
    <message>
        <source>not a DeconvNet Workbench model: the metadata key &apos;{}&apos; is missing</source>
        <translation>不是 DeconvNet Workbench 模型：缺少元数据键“{}”</translation>
    </message>
    <message>
        <source>the weights do not match the model: tensor &apos;{}&apos; is missing</source>
        <translation>权重与模型不符：缺少“{}”</translation>
    </message>
    <message>
        <source>the weights do not match the model: tensor &apos;{}&apos; has shape {}; expected {}</source>
        <translation>权重与模型不符：“{}”为 {}，而应为 {}</translation>
    </message>
    <message>
        <source>tensor &apos;{}&apos; contains values that are not finite</source>
        <translation>“{}”含有非有限值</translation>
    </message>
    <message>
        <source>The trainer exited with status {}.</source>
        <translation>训练程序已退出，状态码为 {}。</translation>
    </message>
    <message>
        <source>has {} bytes, but {} of {} has {}. Move or delete it to download that file.</source>
        <translation>大小为 {0} 字节，而 {2} 的 {1} 为 {3} 字节。移动或删除它即可下载该文件。</translation>
    </message>
    <message>
        <source>the downloaded file has the wrong checksum</source>
        <translation>收到的数据校验和不符</translation>
    </message>
    <message>
        <source>Unknown pretrained encoder &apos;{}&apos;; available encoders: {}.</source>
        <translation>没有名为“{}”的预训练编码器；可用的有 {}。</translation>
    </message>
    <message>
        <source>is not writable</source>
        <translation>不可写入</translation>
    </message>
    <message>
        <source>{} exceeds the expected size of {} bytes.</source>
        <translation>{} 超过了预期的大小（{} 字节）。</translation>
    </message>
    <message>
        <source>JSON nesting exceeds the limit of {} levels</source>
        <translation>其 JSON 嵌套超过上限 {} 层</translation>
    </message>
    <message>
        <source>invalid JSON: {:.200}</source>
        <translation>无效的 JSON：{:.200}</translation>
    </message>
    <message>
        <source>training on {} ranks requires Open MPI at build time and at run time: {}</source>
        <translation>用 {} 个进程训练需要 Open MPI，编译程序时和本机上都必须有：{}</translation>
    </message>
    <message>
        <source>a mask must be a PNG file; use the extension .png</source>
        <translation>掩膜是 PNG 文件；请使用以 .png 结尾的文件名</translation>
    </message>
    <message>
        <source>format version {:.15g} is newer than the supported version {}; update the program</source>
        <translation>格式版本 {:.15g} 高于支持的版本 {}；请更新程序</translation>
    </message>
    <message>
        <source>&apos;{}&apos; is {:.15g}, outside the range {:.15g} to {:.15g}</source>
        <translation>“{}”为 {:.15g}，超出 {:.15g} 到 {:.15g} 的范围</translation>
    </message>
    <message>
        <source>missing or invalid JSON field: {:.200}</source>
        <translation>JSON 字段缺失或无效：{:.200}</translation>
    </message>
    <message>
        <source>{:.15g} is not an integer with a magnitude of at most {:.15g}</source>
        <translation>{:.15g} 不是绝对值不超过 {:.15g} 的整数</translation>
    </message>
    <message>
        <source>the prediction is {} x {} pixels, but the image is {} x {}</source>
        <translation>预测结果为 {} x {} 像素，但图像为 {} x {}</translation>
    </message>
    <message>
        <source>the directory has been moved or removed</source>
        <translation>目录已被移动或删除</translation>
    </message>
    <message>
        <source>invalid image name; expected a relative path inside the project</source>
        <translation>这不是项目内图像的名称</translation>
    </message>
    <message>
        <source>the image size differs from that of {}</source>
        <translation>其尺寸与 {} 不一致</translation>
    </message>
    <message>
        <source>the settings file is missing, although the project has labels</source>
        <translation>项目已有标注，但此文件丢失</translation>
    </message>
    <message>
        <source>the mask contains the class id {}, which the project does not declare</source>
        <translation>掩膜中的 ID {} 不属于项目的任何类别</translation>
    </message>
    <message>
        <source>the number {:.15g} exceeds the maximum magnitude of {:.15g}</source>
        <translation>数值 {:.15g} 的绝对值超过上限 {:.15g}</translation>
    </message>
    <message>
        <source>duplicate class id {}</source>
        <translation>有两个类别的 ID 同为 {}</translation>
    </message>
    <message>
        <source>unknown status &quot;{}&quot;</source>
        <translation>“{}”不是有效的状态</translation>
    </message>
    <message>
        <source>the class name is empty</source>
        <translation>类别必须有名称</translation>
    </message>
    <message>
        <source>the class name contains a line break</source>
        <translation>类别名称不能换行</translation>
    </message>
    <message>
        <source>a class named &quot;{}&quot; already exists</source>
        <translation>已存在类别“{}”</translation>
    </message>
    <message>
        <source>a project has at most {} classes, including deleted classes</source>
        <translation>一个项目最多有 {} 个类别（含已删除的类别）</translation>
    </message>
    <message>
        <source>the replacement for class {} must be another class of the project, not {}</source>
        <translation>类别 {} 的替代类别必须是项目中的另一个类别，而不能是 {}</translation>
    </message>
    <message>
        <source>the labels are {} x {} pixels, but the image is {} x {}</source>
        <translation>标注为 {} x {} 像素，但图像为 {} x {}</translation>
    </message>
    <message>
        <source>a run with this name already exists</source>
        <translation>已存在同名的训练任务</translation>
    </message>
    <message>
        <source>&apos;arguments&apos; is not a valid train command line</source>
        <translation>“arguments”不是有效的 train 命令行</translation>
    </message>
    <message>
        <source>no such file or recipe; available recipes: {}</source>
        <translation>没有此文件或训练方案；可用的方案有：{}</translation>
    </message>
    <message>
        <source>&apos;optimiser&apos; is &apos;{}&apos;; expected sgd or muon</source>
        <translation>“optimiser”为“{}”；应为 sgd 或 muon</translation>
    </message>
    <message>
        <source>&apos;stages&apos; and &apos;views&apos; must not be empty</source>
        <translation>“stages”和“views”不能为空</translation>
    </message>
    <message>
        <source>&apos;regionSide&apos; is {}, which is not a multiple of 28</source>
        <translation>“regionSide”为 {}，不是 28 的倍数</translation>
    </message>
    <message>
        <source>a stage&apos;s &apos;name&apos; is missing or empty</source>
        <translation>有一个阶段没有名称</translation>
    </message>
    <message>
        <source>the recipe has no stage &apos;{}&apos;; available stages: {}</source>
        <translation>训练方案中没有阶段“{}”，只有 {}</translation>
    </message>
    <message>
        <source>the directory cannot be created: {}</source>
        <translation>无法创建目录：{}</translation>
    </message>
    <message>
        <source>the stage &apos;{}&apos; has no training examples for {} with these labels</source>
        <translation>在这些标注中，阶段“{}”没有可供 {} 学习的样本</translation>
    </message>
    <message>
        <source>the run&apos;s classes ({}) differ from the data set&apos;s ({}); train into a new directory, with --start set to this run&apos;s best.safetensors</source>
        <translation>此任务的类别（{}）与数据集的类别（{}）不同；请训练到新目录，并将 --start 设为此任务的 best.safetensors</translation>
    </message>
    <message>
        <source>the run&apos;s architecture is {}, not {}</source>
        <translation>此任务训练的是 {}，而不是 {}</translation>
    </message>
    <message>
        <source>not a checkpoint: the metadata key &apos;{}&apos; is missing</source>
        <translation>不是检查点：缺少元数据键“{}”</translation>
    </message>
    <message>
        <source>the image is {}x{}, but its labels are {}x{}</source>
        <translation>其尺寸为 {}×{}，而标注为 {}×{}</translation>
    </message>
    <message>
        <source>{} does not support box prompts, so it cannot use box-only images</source>
        <translation>{} 不能由框生成掩膜，因此无法使用只有边界框的图像</translation>
    </message>
    <message>
        <source>there are no labelled training images</source>
        <translation>没有可供学习的已标注图像</translation>
    </message>
    <message>
        <source>the training and validation splits have different classes</source>
        <translation>其各个划分的类别不一致</translation>
    </message>
    <message>
        <source>these images cannot be used for training:</source>
        <translation>无法从以下图像学习：</translation>
    </message>
    <message>
        <source>only &apos;{}&apos; has labelled pixels, but training requires at least 2 classes: label another class, or approve an image so that its unpainted pixels count as background</source>
        <translation>只有“{}”有已标注的像素，但训练至少需要 2 个类别：请标注另一个类别，或确认一张图像，使其未涂画的像素算作背景</translation>
    </message>
    <message>
        <source>neither DeconvNet nor FCN-8s: layer &apos;{}&apos; is missing</source>
        <translation>既不是 DeconvNet 也不是 FCN-8s：没有层“{}”</translation>
    </message>
    <message>
        <source>the model has {} classes; expected 2 to {}</source>
        <translation>模型有 {} 个类别；应为 2 到 {} 个</translation>
    </message>
    <message>
        <source>the {} of layer &apos;{}&apos; does not match the architecture {}</source>
        <translation>层“{1}”的 {0} 与 {2} 不符</translation>
    </message>
    <message>
        <source>the directory contains no images</source>
        <translation>其中没有图像</translation>
    </message>
    <message>
        <source>batch norm is not folded, as in the authors&apos; stage 1 and stage 2 files, so the model would predict only background; import their inference file, or specify an image directory (--images) to compute the statistics from</source>
        <translation>其批归一化未折叠（作者的第 1、第 2 阶段文件即是如此），会把一切都判为背景；请导入作者的推理文件，或指定一个图像目录（--images）来测量统计量</translation>
    </message>
    <message>
        <source>{} cannot be initialised from vgg16, which has different layers</source>
        <translation>{} 不能从 vgg16 开始训练，两者的层不同</translation>
    </message>
    <message>
        <source>the GPU is out of memory at the minimum micro-batch size of {}</source>
        <translation>即使微批大小为最小值 {}，GPU 显存仍然不足</translation>
    </message>
    <message>
        <source>training {} requires about {:.1f} GB of memory, but this computer has {:.1f} GB</source>
        <translation>训练 {} 约需 {:.1f} GB 内存，而本机只有 {:.1f} GB</translation>
    </message>
    <message>
        <source>the run requires about {:.2f} GB of disk space, but {:.2f} GB are free</source>
        <translation>此任务约需 {:.2f} GB 磁盘空间，而可用空间只有 {:.2f} GB</translation>
    </message>
    <message>
        <source>the directory already contains a run; add --resume to continue it, or choose another directory</source>
        <translation>此目录中已有训练任务；请加上 --resume 继续该任务，或另选目录</translation>
    </message>
    <message>
        <source>the loss was no longer finite by step {}, at a learning rate of {:.3g}; try a lower learning rate. The last valid checkpoint is retained</source>
        <translation>到第 {} 步时损失已不是有限值（学习率为 {:.3g}）；请尝试降低学习率。最后一个正常的检查点已保留</translation>
    </message>
    <message>
        <source>the CRF&apos;s image is {}x{}, but its probability map is {}x{}</source>
        <translation>CRF 的图像为 {}x{}，但概率图为 {}x{}</translation>
    </message>
    <message>
        <source>the model&apos;s scores have {} channels; expected {}, one for each class</source>
        <translation>模型的得分有 {} 个通道；应为 {} 个，每个类别一个</translation>
    </message>
    <message>
        <source>the partner model {} has no whole-image branch</source>
        <translation>协同模型 {} 没有整图分支</translation>
    </message>
    <message>
        <source>the classes of the partner model {} differ from those of {}</source>
        <translation>协同模型 {} 的类别与 {} 的类别不同</translation>
    </message>
    <message>
        <source>the model {} has no per-box branch</source>
        <translation>模型 {} 没有逐框分支</translation>
    </message>
    <message>
        <source>the model {} has no whole-image branch</source>
        <translation>模型 {} 没有整图分支</translation>
    </message>
    <message>
        <source>the model {} does not support prompts</source>
        <translation>模型 {} 不支持提示</translation>
    </message>
    <message>
        <source>the box {},{},{},{} is empty, or outside the image of {}x{}</source>
        <translation>框 {},{},{},{} 为空，或位于 {}x{} 的图像之外</translation>
    </message>
    <message>
        <source>the point {},{} is outside the image of {}x{}</source>
        <translation>点 {},{} 位于 {}x{} 的图像之外</translation>
    </message>
    <message>
        <source>unknown architecture &apos;{}&apos;; available architectures: {}</source>
        <translation>未知的架构“{}”；可用的架构：{}</translation>
    </message>
    <message>
        <source>no such file or model; available models: {}</source>
        <translation>没有此文件或模型；可用的模型：{}</translation>
    </message>
    <message>
        <source>the CUDA kernels did not load; building them requires nvcc 13: {}</source>
        <translation>无法加载 CUDA 核函数；构建它们需要 nvcc 13：{}</translation>
    </message>
    <message>
        <source>the GPU is out of memory at a batch size of 1; try the device &apos;cpu&apos;</source>
        <translation>批大小为 1 时 GPU 显存仍然不足；请尝试设备“cpu”</translation>
    </message>
    <message>
        <source>the extension must be .png, .pdf or .csv</source>
        <translation>扩展名必须是 .png、.pdf 或 .csv</translation>
    </message>
    <message>
        <source>{} is &apos;{}&apos;; expected a whole number of megabytes</source>
        <translation>{} 的值为“{}”；应为以兆字节为单位的整数</translation>
    </message>
    <message>
        <source>Using the less accurate decoder of {}. {}</source>
        <translation>改用 {} 的解码器，其精度较低。{}</translation>
    </message>
    <message>
        <source>The project takes labels from the dataset in its directory, which cannot be read. Restore the dataset, or remove the key &quot;dataset&quot; from {} to keep only the edited images. {}</source>
        <translation>项目使用其目录中数据集的标注，但无法读取该数据集。请恢复数据集，或从 {} 中删除键“dataset”以仅保留已编辑的图像。{}</translation>
    </message>
    <message>
        <source>Checking labels</source>
        <translation>正在检查标注</translation>
    </message>
    <message>
        <source>&apos;bbox&apos; is not a list of x, y, width and height</source>
        <translation>&apos;bbox&apos; 不是由 x、y、宽度和高度组成的列表</translation>
    </message>
    <message>
        <source>the stored source fields are corrupt: {:.200}</source>
        <translation>存储的源字段已损坏：{:.200}</translation>
    </message>
    <message>
        <source>the stored source fields have {} annotations and {} positions</source>
        <translation>存储的源字段有 {} 个标注和 {} 个位置</translation>
    </message>
    <message>
        <source>its tracks ({}) were left out; export as &quot;CVAT for images&quot;</source>
        <translation>其中的轨迹（{} 条）已被略去；请导出为“CVAT for images”</translation>
    </message>
    <message>
        <source>contains several projects; specify one of them: {}</source>
        <translation>包含多个项目；请指定其中之一：{}</translation>
    </message>
    <message>
        <source>Labels whose image is missing were left out</source>
        <translation>已略过图像缺失的标注</translation>
    </message>
    <message>
        <source>Boxes without a mask, whose background becomes ignored pixels: {}</source>
        <translation>没有掩膜的框（框内背景将变为忽略像素）：{}</translation>
    </message>
    <message>
        <source>Polylines, points and other objects without pixels, which are left out: {}</source>
        <translation>折线、点及其他没有像素的对象（将被略去）：{}</translation>
    </message>
    <message>
        <source>Objects that lose the pixels that other objects overlap: {}</source>
        <translation>将失去被其他对象覆盖的像素的对象：{}</translation>
    </message>
    <message>
        <source>Objects that lose their z-order above a smaller object: {}</source>
        <translation>将不再位于较小对象之上的对象：{}</translation>
    </message>
    <message>
        <source>Objects whose holes are filled: {}</source>
        <translation>孔洞将被填充的对象：{}</translation>
    </message>
    <message>
        <source>Polygons, polylines and points that keep their pixels but lose their vertices: {}</source>
        <translation>保留像素但失去顶点的多边形、折线和点：{}</translation>
    </message>
    <message>
        <source>Edited polygons whose boundary pixels differ by this format&apos;s fill rule: {}</source>
        <translation>按此格式的填充规则，边界像素会有差异的已编辑多边形：{}</translation>
    </message>
    <message>
        <source>Polylines and points whose width other programs do not read: {}</source>
        <translation>其他程序无法读取其宽度的折线和点：{}</translation>
    </message>
    <message>
        <source>Objects that lose their attributes: {}</source>
        <translation>将失去属性的对象：{}</translation>
    </message>
    <message>
        <source>Crowds that become ordinary objects: {}</source>
        <translation>将变为普通对象的群体标注：{}</translation>
    </message>
    <message>
        <source>Objects that lose their keypoints: {}</source>
        <translation>将失去关键点的对象：{}</translation>
    </message>
    <message>
        <source>Objects that lose fields of their source format, such as a score or a group: {}</source>
        <translation>将失去源格式字段（如分数或分组）的对象：{}</translation>
    </message>
    <message>
        <source>Image tags and shapes without a label, which are left out: {}</source>
        <translation>图像标记和没有标签的形状（将被略去）：{}</translation>
    </message>
    <message>
        <source>Objects that get a new id, because another object has theirs: {}</source>
        <translation>因 ID 与其他对象重复而获得新 ID 的对象：{}</translation>
    </message>
    <message>
        <source>Areas of ignored (void) pixels that become background: {}</source>
        <translation>将变为背景的忽略（void）像素区域：{}</translation>
    </message>
    <message>
        <source>Background shapes, which are subtracted from the objects beneath them: {}</source>
        <translation>背景形状（将从其下方的对象中扣除）：{}</translation>
    </message>
    <message>
        <source>Specks too small to count as objects, which are left out: {}</source>
        <translation>小到不计为对象的碎点（将被略去）：{}</translation>
    </message>
    <message>
        <source>&apos;fields&apos; is not a JSON object</source>
        <translation>&apos;fields&apos; 不是 JSON 对象</translation>
    </message>
    <message>
        <source>User names, email addresses and GPS positions in the source&apos;s fields are removed</source>
        <translation>源字段中的用户名、电子邮件地址和 GPS 位置将被移除</translation>
    </message>
    <message>
        <source>object {} has no mask to merge</source>
        <translation>对象 {} 没有可合并的掩膜</translation>
    </message>
    <message>
        <source>this shape needs at least {} vertices</source>
        <translation>此形状至少需要 {} 个顶点</translation>
    </message>
    <message>
        <source>object {} stops at another object, since Overlap Objects is off</source>
        <translation>“对象可重叠”已关闭，因此对象 {} 止于另一个对象</translation>
    </message>
    <message>
        <source>object {} would have no pixels</source>
        <translation>对象 {} 将没有任何像素</translation>
    </message>
    <message>
        <source>the class name &quot;{}&quot; is reserved for ignored pixels; use another name</source>
        <translation>类别名称“{}”保留给忽略像素；请使用其他名称</translation>
    </message>
    <message>
        <source>the object id {} is invalid or already in use</source>
        <translation>对象 ID {} 无效或已被使用</translation>
    </message>
    <message>
        <source>the object index {} is invalid or already in use</source>
        <translation>对象索引 {} 无效或已被使用</translation>
    </message>
    <message>
        <source>these labels are no longer orphaned; reload the project</source>
        <translation>这些标注已不再是孤立标注；请重新加载项目</translation>
    </message>
    <message>
        <source>Updating the project</source>
        <translation>正在更新项目</translation>
    </message>
    <message>
        <source>the image already has labels</source>
        <translation>该图像已有标注</translation>
    </message>
    <message>
        <source>The damaged labels in {} are replaced by your work, and are kept as {}</source>
        <translation>{} 中损坏的标注已被您的工作替换，并保留为 {}</translation>
    </message>
    <message>
        <source>the file size &quot;{}&quot; is not a number</source>
        <translation>文件大小“{}”不是数字</translation>
    </message>
    <message>
        <source>the record on line {} is damaged: {}</source>
        <translation>第 {} 行的记录已损坏：{}</translation>
    </message>
    <message>
        <source>the record of object {} on line {} is damaged: {}</source>
        <translation>对象 {} 的记录（第 {} 行）已损坏：{}</translation>
    </message>
    <message>
        <source>the records are for {} x {} pixels, but the label maps have {} x {}</source>
        <translation>记录对应 {} x {} 像素，但标签图为 {} x {}</translation>
    </message>
    <message>
        <source>the header is missing, or declares another number of records than the {} in the file</source>
        <translation>文件头缺失，或其声明的记录数与文件中的 {} 条不符</translation>
    </message>
    <message>
        <source>the field &quot;{}&quot; has the unknown value &quot;{}&quot;</source>
        <translation>字段“{}”的值“{}”未知</translation>
    </message>
    <message>
        <source>the geometry has too few points</source>
        <translation>几何形状的点数过少</translation>
    </message>
    <message>
        <source>The labels are a model&apos;s predictions</source>
        <translation>这些标注是模型的预测结果</translation>
    </message>
    <message>
        <source>Predicted masks were not read as labels; `convert MASKS DESTINATION --images IMAGES` reads them</source>
        <translation>预测得到的掩膜未被当作标注读取；可用 `convert MASKS DESTINATION --images IMAGES` 读取</translation>
    </message>
    <message>
        <source>Searching for small objects</source>
        <translation>正在搜索小对象</translation>
    </message>
    <message>
        <source>the architecture {} cannot have a tuned encoder</source>
        <translation>网络结构 {} 不支持微调编码器</translation>
    </message>
    <message>
        <source>unknown encoder &apos;{}&apos;; expected dinov2-small or dinov2-base</source>
        <translation>未知的编码器“{}”；应为 dinov2-small 或 dinov2-base</translation>
    </message>
    <message>
        <source>Finding similar objects</source>
        <translation>正在查找相似对象</translation>
    </message>
    <message>
        <source>finding similar objects needs at least one labeled object</source>
        <translation>查找相似对象至少需要一个已标注的对象</translation>
    </message>
    <message>
        <source>a class map needs scribbles of at least two classes</source>
        <translation>生成类别图至少需要两个类别的涂鸦</translation>
    </message>
    <message>
        <source>Similar objects get less accurate outlines without SAM. {}</source>
        <translation>没有 SAM 时，相似对象的轮廓精度较低。{}</translation>
    </message>
    <message>
        <source>&apos;refit&apos; requires &apos;viewReuse&apos;</source>
        <translation>“refit”需要“viewReuse”</translation>
    </message>
    <message>
        <source>&apos;boxOnlyImages&apos; cannot be combined with &apos;viewReuse&apos;</source>
        <translation>“boxOnlyImages”不能与“viewReuse”同时使用</translation>
    </message>
    <message>
        <source>foreground mean IoU {:.3f} on held-out regions of {} image(s); new images may score lower</source>
        <translation>在 {1} 张图像的留出区域上，前景平均 IoU 为 {0:.3f}；新图像的得分可能更低</translation>
    </message>
    <message>
        <source>foreground mean IoU {:.3f} on {} held-out image(s)</source>
        <translation>在 {1} 张留出图像上，前景平均 IoU 为 {0:.3f}</translation>
    </message>
    <message>
        <source>the model then trained on those too</source>
        <translation>随后模型也用这些数据进行了训练</translation>
    </message>
    <message>
        <source>&apos;{}&apos; was not learned: it is confused with &apos;{}&apos;. Label more examples of both</source>
        <translation>未学会“{}”：它与“{}”混淆。请为两者标注更多样本</translation>
    </message>
    <message>
        <source>&apos;{}&apos; was not learned: it is predicted where it is absent. Correct and approve images with such errors</source>
        <translation>未学会“{}”：模型在没有它的地方也预测出了它。请修正并批准有此类错误的图像</translation>
    </message>
    <message>
        <source>&apos;{}&apos; was not learned: most of it is missed. Label it in more images than the current {}</source>
        <translation>未学会“{}”：大部分被漏检。目前只有 {} 张图像含有它，请在更多图像中标注</translation>
    </message>
    <message>
        <source>there is no score: it requires labelled images that the model has not trained on</source>
        <translation>没有得分：评分需要模型未训练过的已标注图像</translation>
    </message>
    <message>
        <source>&apos;{}&apos; was not learned: no image has it. Label a few examples</source>
        <translation>未学会“{}”：没有图像含有它。请标注几个样本</translation>
    </message>
    <message>
        <source>&apos;{}&apos; has no score. Label it in another image</source>
        <translation>“{}”没有得分。请在另一张图像中标注它</translation>
    </message>
    <message>
        <source>{}: IoU {:.3f}, object F1 {:.3f}</source>
        <translation>{}：IoU {:.3f}，对象 F1 {:.3f}</translation>
    </message>
    <message>
        <source>{}: IoU {:.3f}</source>
        <translation>{}：IoU {:.3f}</translation>
    </message>
    <message>
        <source>labels added since the start of the run are not used: {}</source>
        <translation>未使用本次训练开始后添加的标注：{}</translation>
    </message>
</context>
<context>
    <name>main</name>
    <message>
        <source>Segment images, correct the masks and train on them.</source>
        <translation>分割图像，修正掩膜，并用它们训练模型。</translation>
    </message>
    <message>
        <source>A folder of images, or images.</source>
        <translation>图像文件夹，或若干图像。</translation>
    </message>
</context>
</TS>
