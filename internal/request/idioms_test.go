package request_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestAnIdiomThatStartsWithANoIsNeitherYesNorNo(t *testing.T) {
	for _, text := range []string{
		"No problem, go ahead", "No rush", "no worries!", "NO  PROBLEM 👍", "ｎｏ ｐｒｏｂｌｅｍ", "No objections from me", "no big deal", "No need to ask, do it",
		"No problem\ngo ahead", "No problem, no rush", "No rush, but let me know", "No rush, it can wait", "No problem, why not", "No idea",
		"No problem, go ahead and stop the server", "No worries, I don't need it", "Don’t worry, go on", "do not hesitate", "Stop asking, just do it",
		"No red flags, go ahead", "no skin off my nose - just do it!", "No changes needed. Proceed", "no dramas", "No worries, not a big deal",
		"Why not stop the server first?", "no veo por qué no", "não tem mal", "нет ничего против", "不要慌",
		"¡No pasa nada!", "no hay problema, adelante", "No te preocupes", "no hay ningun problema", "no hay prisa",
		"não tem problema", "Nao faz mal", "não se preocupe", "não tem problema, pode fazer no servidor",
		"non c'è problema", "Non c’e’ fretta", "non ti preoccupare", "non fa niente",
		"nie ma problemu", "Nie ma sprawy", "nie szkodzi", "nema problema", "нет проблем", "Нет вопросов, делай", "ні проблем",
		"όχι πρόβλημα", "tidak apa-apa", "tidak masalah, lanjutkan", "لا مشكلة", "لا بأس", "لا تقلق", "לא נורא", "לא דחוף",
		"不要紧", "不要着急，慢慢来", "いいえ、どういたしまして", "ダメ元でやって", "ไม่ เป็นไร", "kein Problem", "pas de souci", "geen haast",
	} {
		if request.StartsWithNo(text) || request.IsNo(text) || request.IsYes(text) {
			t.Errorf("%q settles a permission", text)
		}
	}
}

func TestARefusalIsOneWhateverItResembles(t *testing.T) {
	for _, text := range []string{
		"No, wait", "no wait", "no way", "No don't", "no thanks", "no need", "no deal", "No, problem with the backup", "No\nProblems in staging", "no. Rush job first",
		"no rushing into this", "don't deploy", "no lo hagas", "no se puede", "non farlo", "non sono d'accordo", "não faça isso", "nie rób tego", "нет, не надо",
		"no not that one, go ahead", "no you cannot proceed", "no don't do it", "no way, ok", "No, go ahead and cancel", "tidak boleh", "不要删", "لا تفعل",
		"no problem, but don't deploy", "No problem but I'd rather you didn't, so no", "No worries, please stop", "no problem don't deploy", "No rush, hold off",
		"No problem, but not today", "No rush. Actually, no", "no problem 👎", "No problem\ncancel it", "no pasa nada, pero no lo hagas",
		"non c'è problema, ma aspetta", "нет проблем, но не сейчас", "kein Problem, aber nicht heute", "没问题，但是不要部署",
	} {
		if !request.StartsWithNo(text) {
			t.Errorf("%q is not taken for a refusal", text)
		}
	}
}
