package markdown

import (
	"fmt"
	"testing"
)

func TestMarksThatAreContentStay(t *testing.T) {
	for kind, sources := range map[string][]string{
		"masked numbers": {
			"账号：**1234，卡号：**5678", "账号:**1234,卡号:**5678", "账号：**1234 卡号：**5678", "尾号**1234、**5678",
			"账号：**1234**5678", "账号：*1234，卡号：*5678", "账号：***1234；卡号：***5678", "尾号**5678 编号：**AB12",
			"card:**1234, account:**5678", "账号：**ab12，卡号：**cd34", "密码：**ab**cd", "尾号**12 卡号：**34",
			"尾号**12 编号:**AB",
		},
		"masked names": {
			"姓名：*明*华", "*明*华", "姓名: *小明*华", "名单：张三，*小明*华", "张*三，*明*，李*四", "姓名：*明*，张*三",
			"姓名：**明，电话：**5678", "姓名：**明 电话：**5678", "姓名：*明，电话：*5678", "账号：**1234，姓名：**明", "이름: *길*동",
			"*明*，张*三",
		},
		"sums": {
			"n!**2 + m!**2", "n!**k 和 m!**k", "单价*「数量」*2", "长**2-宽**2", "长**2-1+宽**2", "长**10+宽**10",
		},
		"patterns": {
			"glob:**a and x:**b", "glob：**a，x：**b", "a?**b or c?**d", "匹配：*日志*文件", "匹配 *日志*文件",
			"匹配：*日志*，*备份*文件", "匹配**.go和src/**", "排除：**test/**", "패턴: *로그*파일",
		},
		"footnotes and files": {"*为必填。*为可选", "笔记_《红楼梦》_第一章.txt"},
	} {
		for _, source := range sources {
			if got := sketch(Parse(source)); got != fmt.Sprintf("paragraph(%q)", source) {
				t.Errorf("%s: %q gave %s", kind, source, got)
			}
		}
	}
}

func TestBoldBeforeADigitOrALatinLetter(t *testing.T) {
	for _, tt := range []struct{ before, phrase, after string }{
		{"价格", "100-200元", "5折"},
		{"耗时", "3-5天", "2次"},
		{"耗时", "3 - 5天", "2次"},
		{"加", "1/2杯", "3次"},
		{"价格", "99/月", "5折"},
		{"价格", "100+元", "5折"},
		{"价格", "100-200元/月", "5折"},
		{"本次", "结论：", "3个备份"},
		{"本次", "API 状态：", "OK"},
		{"见", "1. 结论：", "API正常"},
		{"结论：", "已备份，请检查。", "Next"},
		{"这是", "「重点」", "API"},
	} {
		source := tt.before + "**" + tt.phrase + "**" + tt.after
		want := fmt.Sprintf("paragraph(%q strong(%q) %q)", tt.before, tt.phrase, tt.after)
		if got := sketch(Parse(source)); got != want {
			t.Errorf("%q gave %s", source, got)
		}
	}
}
