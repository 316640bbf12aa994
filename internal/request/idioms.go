package request

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// idioms are patterns of phrases that are built on a no and refuse nothing. A phrase
// that is missing here declines, which is the safer mistake. Accents are optional.
// Some do not start with one of [noes], and are here so that a refusal after them is seen.
//
//nolint:misspell // These are not all English.
var idioms = []string{
	// English
	`no (real |big |great |huge |major |further |more |other )?(problems?|probs?|problemo|worries|worry|rush|hurry|pressure|stress|sweat|biggie|big deal|bother|` +
		`trouble|dramas?|hassle|fuss|fear|blockers?|qualms|reservations?|arguments?|downsides?|surprises?|deadline|` +
		`panic|objections?|issues?|concerns?|complaints?|doubts?|questions?|comments?|preference|idea|clue|wonder|kidding|matter|` +
		`offen[cs]e|harm|hard feelings|brainer|urgency|reason not to|time like the present)`,
	`no need (to (ask|check|confirm|rush|hurry|worry|wait|apologi[sz]e|panic|tell me|let me know|report back|reply)|for (approval|permission|confirmation))`,
	`(don't|dont|do not) (worry|rush|hurry|stress|panic|sweat|mind|care|know|hesitate|forget|mention it|see why not|wait|(need|have) to ask|ask( me)? again)`,
	`stop (asking|worrying)`,
	`not (a problem|a big deal|an issue|urgent|in a (rush|hurry)|to worry)|never mind`,
	// Spanish
	`no (pasa nada|importa|hay (ningún )?(problemas?|prisa|apuro|lío|drama|bronca|pedo|rollo|cuidado|urgencia|de qué|inconveniente|duda)|corre prisa|es (ningún )?problema|es urgente|` +
		`(te|se) (preocupes?|apures?|agobies?|olvides?)|veo por qué no|tengo (ningún |ninguna )?(problemas?|prisa|inconveniente|objeción|objeciones|idea)|veo (ningún )?problema|` +
		`me (importa|molesta|opongo)|hace falta (que )?pregunt(ar|es)|(lo )?sé$|lo sé)`,
	// Portuguese
	`não (faz mal|importa|(tem|há|vejo|tenho) (nenhum |nenhuma )?(problemas?|pressa|crise|erro|mal|importância|urgência|stress|de quê|objeção|objeções|dúvida)|é (problema|urgente)|seja por isso|` +
		`(se|te) (preocupes?|apresses?|esqueças?|incomodes?)|esquenta|me (importo|oponho)|precisa (ter pressa|correr|perguntar|se preocupar)|sei)`,
	// Italian
	`non (c'? ?è'? (nessun |nessuna |alcun |alcuna )?(problema|fretta|di che|dubbio|bisogno di chiedere)|ci sono problemi|fa (niente|nulla)|importa|` +
		`è (un problema|urgente)|(ti|si|vi) preoccup(are|i|ate)|preoccupar(ti|si)|(ho|vedo) (fretta|problemi|obiezioni|nulla in contrario|niente in contrario)|` +
		`vedo perché no|serve chiedere|dimenticare|(lo )?so)`,
	// French and German
	`pas de (problèmes?|soucis?)`, `keine? (problem|eile|sorge|stress)`,
	// Dutch and the Nordic languages
	`geen (probleem|haast|zorgen|bezwaar)`, `(inga|ingen|inget|intet|ikke noe|ikke noget) (problem(er)?|fara|stress|brådska|hast)`,
	// Polish, Serbian and Croatian
	`nie (ma (żadnego )?(problemu|problemów|sprawy|pośpiechu|za co|kłopotu|obaw|stresu)|szkodzi|(martw|przejmuj|spiesz|śpiesz|spieszy|śpieszy|pali) się|` +
		`(mam|widzę) (nic przeciwko|problemu|przeszkód|zastrzeżeń)|musisz (pytać|się [sś]pieszyć)|zapomnij|wiem)`,
	`nema (problema|frke|žurbe|veze)|нема проблема`,
	// Russian and Ukrainian
	`нет (никаких |никакой )?(проблем|проблемы|вопросов|возражений|спешки|сомнений|базара|ничего против|нужды (спешить|торопиться|спрашивать))`,
	`не (проблема|вопрос|срочно|спеши|торопись|волнуйся|переживай)`, `(ні|нема|немає) (проблем|питань|заперечень)`,
	// Turkish, Greek and Indonesian
	`(sorun|problem|acelesi) (yok|değil)`, `όχι (πρόβλημα|βιασύνη|άγχος)|κανένα πρόβλημα`,
	`tidak (apa([ -]?apa|2)?|mengapa|(ada |jadi )?masalah|keberatan|mendesak|tahu|((usah|perlu) )?(terburu|buru)[ -]buru|(usah|perlu) (khawatir|kuatir|tanya|bertanya))`,
	// Arabic, Persian, Hebrew and Hindi
	`لا (ب[أا]س|(توجد |يوجد )?(مشكل[ةه]|مشاكل|مانع)|عليك|حرج|ضير|عجل[ةه]|اعتراض|يهم|شك|تقلق(ي|وا)?|تستعجل(ي)?|تنسى?|[أا]مانع|[أا]عرف|[أا]دري|داعي (للقلق|للعجلة|للاستعجال))`,
	`(مشکلی نیست|اشکالی نداره?د?|عجله.?ای نیست)`,
	`לא (נורא|בעיה|דחוף|בוער|משנה|לדאוג|למהר|אכפת לי|מפריע לי|יודעת?|צריך (למהר|לשאול))|אין בעיה`,
	`कोई (बात|समस्या|दिक्कत|जल्दी) नहीं`,
	// Chinese, Japanese, Korean and Thai
	`不要(紧|緊|急|着急|著急|担心|擔心|客气|客氣|慌|怕|犹豫|猶豫|忘|再问|再問)|不 ?(急|客气|客氣|用担心|用擔心)|没问题|沒問題`,
	`問題(ない|ありません|なし)|いいえ[、,]? ?どういたしまして|だめ(もと|元)|ダメ(もと|元|モト)`,
	`문제 ?없(어요?|습니다)`, `ไม่ ?(เป็นไร|มีปัญหา|ต้องรีบ|รีบ|ต้องห่วง)`,
}

// noThenGoAhead is an English idiom that is not listed, and is known by what follows it, as in "no red flags, go ahead".
// Without that ending, "no <words>" has to count as a no: a refusal that was missed would leave a 👍 standing.
var noThenGoAhead = text.LazyRegexp(`^no((?: [\pL']+){1,4}) ?[,;.!–—-] ?(?:so |just |please )?(?:go ahead|go for it|proceed|ship it|do it)$`)

// buts turn from an idiom to what its writer wants after all.
var buts = []string{"but", "though", "however", "except", "pero", "mas", "porém", "ma", "però", "mais", "aber", "maar", "men", "ale", "ali",
	"но", "только", "але", "ama", "αλλά", "tapi", "tetapi", "لكن", "ولكن", "ولی", "اما", "אבל", "लेकिन", "但", "不过", "不過", "可是", "でも", "けど", "하지만", "แต่"}

// holdWords are no plain no, yet refuse when they follow an idiom.
var holdWords = []string{"not", "dont", "never", "wait", "hold", "abort", "espera", "espere", "aspetta", "attends", "pas", "nicht", "warte", "niet", "wacht",
	"inte", "ikke", "czekaj", "poczekaj", "ne", "nemoj", "не", "стоп", "подожди", "зачекай", "dur", "bekle", "μη", "μην", "jangan", "tunggu", "אל", "मत",
	"别", "別", "等", "やめ", "待って", "อย่า"}

// fillers may stand between an idiom and the word that matters.
var fillers = []string{"please", "just", "and", "actually", "at all", "por favor", "per favore", "пожалуйста"}

var (
	idiomForm   = phrases(idioms)
	butForm     = phrases(buts)
	fillerForm  = phrases(fillers)
	refusalForm = phrases(noes, unspacedNoes, holdWords)
)

// phraseForm matches one of some phrases at the start of folded text.
type phraseForm func() *regexp.Regexp

func phrases(lists ...[]string) phraseForm {
	return sync.OnceValue(func() *regexp.Regexp {
		var patterns []string
		for _, list := range lists {
			patterns = append(patterns, strings.Join(list, "|"))
		}
		form := regexp.MustCompile(`^(?:` + text.FoldSearch(strings.Join(patterns, "|")) + `)`)
		form.Longest()
		return form
	})
}

// cut removes a phrase from the start of text, unless that would split a word.
func (form phraseForm) cut(text string) (rest string, found bool) {
	phrase := form().FindString(text)
	if phrase == "" {
		return text, false
	}
	rest = text[len(phrase):]
	last, _ := utf8.DecodeLastRuneInString(phrase)
	next, _ := utf8.DecodeRuneInString(rest)
	if inSpacedWord(last) && inSpacedWord(next) {
		return text, false
	}
	return rest, true
}

// inSpacedWord reports whether r is part of a word in a script that puts spaces between words.
func inSpacedWord(r rune) bool {
	if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
		return false
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N)
}

// cutIdiom returns what follows the idiom that a message starts with, folded.
func cutIdiom(message string) (rest string, found bool) {
	// A no on a line of its own stands alone, whatever the next line says.
	oneLine := strings.ReplaceAll(strings.TrimSpace(message), "\n", "; ")
	content := text.FoldSearch(bare(oneLine))
	if rest, found := idiomForm.cut(content); found {
		return rest, true
	}
	if unlisted := noThenGoAhead().FindStringSubmatch(content); unlisted != nil {
		return unlisted[1], true // The words after the no may still refuse, as in "no not that one, go ahead".
	}
	return content, false
}

// goesOnToRefuse reports whether what follows an idiom holds a refusal, as in "no problem, but don't deploy".
// A word of refusal counts at the start of a clause, and anywhere after a "but".
func goesOnToRefuse(text string) bool {
	clauseStart, afterBut := true, false
	for text != "" {
		if rest, found := idiomForm.cut(text); found {
			text, clauseStart = rest, true
			continue
		}
		if rest, found := butForm.cut(text); found {
			text, afterBut = rest, true
			continue
		}
		if rest, found := fillerForm.cut(text); found {
			text = rest
			continue
		}
		if _, found := refusalForm.cut(text); found && (clauseStart || afterBut) {
			return true
		}
		var skipped rune
		skipped, text = skipWord(text)
		if skipped != ' ' {
			clauseStart = !unicode.In(skipped, unicode.L, unicode.N)
		}
	}
	return false
}

// skipWord drops the first word of text, or else its first character, and returns the character that this began with.
func skipWord(text string) (first rune, rest string) {
	first, size := utf8.DecodeRuneInString(text)
	if inSpacedWord(first) {
		return first, strings.TrimLeftFunc(text, inSpacedWord)
	}
	return first, text[size:]
}
