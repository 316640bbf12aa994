package request

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file tells a no from a phrase that only starts like one, such as "no problem".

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
	`stop (asking|worrying)|nah,? (it'?s|that'?s|all) (fine|good|ok(ay)?)`,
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

// buts are the words for "but". After an idiom, they bring in what the writer wants after all.
var buts = []string{"but", "though", "however", "except", "pero", "mas", "porém", "ma", "però", "mais", "aber", "maar", "men", "ale", "ali",
	"но", "только", "але", "ama", "αλλά", "tapi", "tetapi", "لكن", "ولكن", "ولی", "اما", "אבל", "लेकिन", "但", "不过", "不過", "可是", "でも", "けど", "하지만", "แต่"}

// holdWords, such as "wait", do not decline by themselves. They count as a refusal when they follow an idiom.
var holdWords = []string{"not", "dont", "never", "wait", "hold", "abort", "espera", "espere", "aspetta", "attends", "pas", "nicht", "warte", "niet", "wacht",
	"inte", "ikke", "czekaj", "poczekaj", "ne", "nemoj", "не", "стоп", "подожди", "зачекай", "dur", "bekle", "μη", "μην", "jangan", "tunggu", "אל", "मत",
	"别", "別", "等", "やめ", "待って", "อย่า"}

// fillers may stand between an idiom and the word that matters.
var fillers = []string{"please", "just", "and", "actually", "at all", "por favor", "per favore", "пожалуйста"}

var (
	anyIdiom   = newPhraseSet(idioms)
	anyBut     = newPhraseSet(buts)
	anyFiller  = newPhraseSet(fillers)
	anyRefusal = newPhraseSet(noes, unspacedNoes, holdWords)
)

// A phraseSet finds one of some phrases at the start of text that [text.FoldSearch] has folded.
type phraseSet struct {
	// pattern is compiled on first use, since most runs of wigwag read no reply.
	pattern func() *regexp.Regexp
}

func newPhraseSet(lists ...[]string) phraseSet {
	return phraseSet{sync.OnceValue(func() *regexp.Regexp {
		alternatives := strings.Join(slices.Concat(lists...), "|")
		pattern := regexp.MustCompile(`^(?:` + text.FoldSearch(alternatives) + `)`)
		pattern.Longest()
		return pattern
	})}
}

// cut removes a phrase from the start of folded, unless that would split a word.
func (set phraseSet) cut(folded string) (rest string, found bool) {
	phrase := set.pattern().FindString(folded)
	if phrase == "" {
		return folded, false
	}
	rest = folded[len(phrase):]
	if splitsWord(phrase, rest) {
		return folded, false
	}
	return rest, true
}

// cutIdiom reports whether a reply starts with an idiom, and returns the folded text that may still hold a refusal.
func cutIdiom(reply string) (rest string, found bool) {
	// A no on a line of its own stands alone, whatever the next line says.
	oneLine := strings.ReplaceAll(strings.TrimSpace(reply), "\n", "; ")
	folded := text.FoldSearch(foldReply(oneLine))
	if rest, found := anyIdiom.cut(folded); found {
		return rest, true
	}
	if unlisted := noThenGoAhead().FindStringSubmatch(folded); unlisted != nil {
		return unlisted[1], true // The words after the no may still refuse, as in "no not that one, go ahead".
	}
	return folded, false
}

// goesOnToRefuse reports whether what follows an idiom holds a refusal, as in "no problem, but don't deploy".
// A word of refusal counts at the start of a clause, and anywhere after a "but".
func goesOnToRefuse(rest string) bool {
	atClauseStart := true
	afterBut := false
	for rest != "" {
		if after, found := anyIdiom.cut(rest); found {
			rest = after
			atClauseStart = true
			continue
		}
		if after, found := anyBut.cut(rest); found {
			rest = after
			afterBut = true
			continue
		}
		if after, found := anyFiller.cut(rest); found {
			rest = after
			continue
		}
		_, refuses := anyRefusal.cut(rest)
		if refuses && (atClauseStart || afterBut) {
			return true
		}

		// Punctuation starts a new clause, a word goes on with this one, and a space changes nothing.
		next, _ := utf8.DecodeRuneInString(rest)
		if next != ' ' {
			atClauseStart = !unicode.In(next, unicode.L, unicode.N)
		}
		rest = skipWord(rest)
	}
	return false
}

// skipWord drops the word that folded starts with, or else its first character.
func skipWord(folded string) string {
	first, size := utf8.DecodeRuneInString(folded)
	if inSpacedWord(first) {
		return strings.TrimLeftFunc(folded, inSpacedWord)
	}
	return folded[size:]
}
