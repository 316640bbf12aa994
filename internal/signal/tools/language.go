package tools

import "strings"

// Language is what a call is described in.
type Language int

const (
	English Language = iota
	Japanese
)

// ParseLanguage reads a tag or a locale, such as ja-JP or ja_JP.UTF-8. Any that we lack is English.
func ParseLanguage(tag string) Language {
	code := normalize(tag)
	if end := strings.IndexAny(code, "-_."); end >= 0 {
		code = code[:end]
	}
	if code == "ja" {
		return Japanese
	}
	return English
}

// phrase is one wording in each language.
type phrase struct{ en, ja string }

func (p phrase) in(language Language) string {
	if language == Japanese {
		return p.ja
	}
	return p.en
}

// DialogLabels are the fixed texts that a host puts around a [Description] in its
// approval dialog. In those that start with More, it replaces {count}.
type DialogLabels struct {
	Details        string `json:"details"`
	Target         string `json:"target"`
	More           string `json:"more"`
	MoreCharacter  string `json:"more_character"`
	MoreCharacters string `json:"more_characters"`
}

var dialogLabels = [...]DialogLabels{
	English:  {"Details", "Target", "and {count} more", "{count} more character", "{count} more characters"},
	Japanese: {"詳細", "対象", "ほか {count} 件", "残り {count} 文字", "残り {count} 文字"},
}
