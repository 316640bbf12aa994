package styled

import (
	"slices"
	"testing"
)

func TestMarksBesideChineseJapaneseAndKorean(t *testing.T) {
	for _, tt := range []struct {
		before, mark, phrase, after string
		style                       Style
	}{
		{"", "**", "结论：", "备份已经完成", Bold},
		{"", "**", "结论：", "3个备份", Bold},
		{"本次", "**", "结论：", "API正常", Bold},
		{"本次", "**", "结论:", "API正常", Bold},
		{"好，", "**", "Go", "1.26可用", Bold},
		{"这是", "**", "“重点”", "内容", Bold},
		{"运行", "**", "备份（每日）", "即可", Bold},
		{"目录", "**", "src/", "下", Bold},
		{"共", "**", "3/5", "个", Bold},
		{"これは", "**", "「重要」", "です", Bold},
		{"これは", "**", "重要です。", "Next", Bold},
		{"", "**", "백업(backup)", "은 끝", Bold},
		{"", "**", "50%", "입니다", Bold},
		{"", "***", "注意！", "请看", Bold | Italic},
		{"原", "~~", "计划：", "B方案", Strikethrough},
		{"これは", "~~", "「旧」", "です", Strikethrough},
		{"", "~~", "취소(old)", "는", Strikethrough},
		{"", "*", "注意：", "请先备份", Italic},
		{"", "_", "注意：", "请先备份", Italic},
		{"", "__", "注意：", "请先备份", Bold},
		{"好，", "*", "重点", "内容", Italic},
		{"", "*", "注意", "：长*宽*高", Italic},
		{"これは", "*", "「重要」", "です", Italic},
		{"读", "*", "《红楼梦》", "。", Italic},
		{"", "*", "기울임", "은", Italic},
		{"", "*", `"중요"`, "는", Italic},
	} {
		source := tt.before + tt.mark + tt.phrase + tt.mark + tt.after
		want := Text{}.Add(tt.before, Plain).Add(tt.phrase, tt.style).Add(tt.after, Plain)
		if got := FromMarkdown(source); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, styled %v", source, got.String(), got)
		}
	}
}

func TestSumsAndPatternsInThoseLanguagesStay(t *testing.T) {
	for _, source := range []string{
		"体积：长*宽*高", "单价*（1+税率）*数量", "（长+宽）*高*数量", "单价*【数量】*2", "가로*세로*높이", "縦*横、幅*奥行",
		"长**2+宽**2", "长**2 + 宽**2", "（a+b）**2+（c+d）**2", "删除*.log和*.tmp", "匹配：*.go，*.js", "*为必填，*为可选",
		"目录src/**和test/**下", "用户_名称_列表", "文件：__init__。", "3~5天，7~9天",
	} {
		if got := FromMarkdown(source); !slices.Equal(got, Text{}.Add(source, Plain)) {
			t.Errorf("%q gave %q", source, got.String())
		}
	}
}
