package credential

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Masked stands where [Mask] has hidden something.
const Masked = "[masked]"

// Mask hides known tokens, the bodies of private keys and passwords in URLs.
//
// People approve the result, so a mask must not hide what a command does. Each
// covers part of one word: never a space, a line end, a quote or anything else
// that a shell acts on. A token keeps its prefix, and a key its first and last line.
func Mask(text string) string {
	return maskPasswords(maskTokens(maskKeys(text)))
}

var jsonString = text.LazyRegexp(`"(?:[^"\\]|\\.)*"`)

// MaskJSON masks each string of a valid JSON text as it is once decoded, and leaves every other byte.
func MaskJSON(valid []byte) []byte {
	return jsonString().ReplaceAllFunc(valid, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // It is part of valid JSON.
		masked := Mask(text)
		if masked == text {
			return literal
		}
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(masked) // Any string can be encoded.
		return bytes.TrimSpace(encoded.Bytes())
	})
}

var readable = text.LazyRegexp(onlyWords)

// maskTokens is less choosy than [Find], since masking a look-alike costs little.
func maskTokens(text string) string {
	data := []byte(text)
	var out strings.Builder
	done := 0
	for start, r := range prefixesIn(data, 0, len(data)) {
		if start < done || r.keyHeader {
			continue
		}
		match := r.pattern.Find(data[start:])
		if match == nil {
			continue
		}
		end := tokenEnd(text, start+len(match))
		// Plain words are no secret, and may be what the command is about. A hub refuses ours in any form.
		if r.what != wigwagKey && readable().MatchString(text[start:end]) {
			out.WriteString(text[done:end])
		} else {
			afterPrefix := start + len(r.prefix)
			out.WriteString(text[done:afterPrefix])
			out.WriteString(maskBetweenDots(text[afterPrefix:end]))
		}
		done = end
	}
	return out.String() + text[done:]
}

// tokenEnd corrects the end of a match, which may take in the character
// after the token, or stop short of the end of a longer one.
func tokenEnd(text string, end int) int {
	inToken := func(b byte) bool { return kindOf(b) != symbol || b == '_' || b == '-' }
	if !inToken(text[end-1]) {
		for !inToken(text[end-1]) {
			end--
		}
		return end
	}
	for end < len(text) && inToken(text[end]) {
		end++
	}
	return end
}

// maskBetweenDots leaves short parts, so that a host's name cannot hide in a token that has dots.
func maskBetweenDots(token string) string {
	const shortestSecret = 16
	parts := strings.Split(token, ".")
	for i, part := range parts {
		if len(part) >= shortestSecret {
			parts[i] = Masked
		}
	}
	return strings.Join(parts, ".")
}

var (
	// urlPassword ends at the first @, unless another follows before anything that could be a host.
	urlPassword = text.LazyRegexp(`(:(?:\\?/){2}[^\s/:"'#?]*:)([^\s/@"']+(?:@[\w%+=!*^~$-]*)*)@`)
	// notAPassword is a port before a query, or a variable, whose name says which secret would leave.
	notAPassword = text.LazyRegexp(`^\d+[?#]|^\$\w+$|^%\w+%$`)
	// passwordPiece is a variable in capitals, or text that means nothing to a shell or a URL's reader.
	passwordPiece = text.LazyRegexp(`\$[A-Z_][A-Z0-9_]+\b|[\pL\pN_.~%+=,:!*^-]+`)
)

// shellSyntax may start code, so what follows it in a password is shown.
const shellSyntax = ";&|<>(){}[]`\\"

func maskPasswords(text string) string {
	return urlPassword().ReplaceAllStringFunc(text, func(match string) string {
		parts := urlPassword().FindStringSubmatch(match)
		user, password := parts[1], parts[2]
		if notAPassword().MatchString(password) || strings.Contains(password, Masked) {
			return match
		}
		shown := ""
		if i := strings.IndexAny(password, shellSyntax); i >= 0 {
			password, shown = password[:i], password[i:]
		}
		password = passwordPiece().ReplaceAllStringFunc(password, func(piece string) string {
			if strings.HasPrefix(piece, "$") {
				return piece
			}
			return Masked
		})
		return user + password + shown + "@"
	})
}
