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

var plainWords = text.LazyRegexp(onlyWords)

// maskTokens hides what follows the prefix of each token. It also takes
// look-alikes that [Find] passes over, since masking one costs little.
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
		// Plain words are no secret, and may be what the command is about. What
		// looks like a wigwag key is masked even so, since a hub would refuse the text.
		if r.what != wigwagKey && plainWords().MatchString(text[start:end]) {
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

// maskBetweenDots masks each long part of a token. Short parts stay, or a
// command could hide the host that it calls by writing that as the end of a token.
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
	// urlPassword matches ://user:password@, and its groups are "://user:" and the password.
	// That ends at the first @, unless another follows before anything that could be a host.
	urlPassword = text.LazyRegexp(`(:(?:\\?/){2}[^\s/:"'#?]*:)([^\s/@"']+(?:@[\w%+=!*^~$-]*)*)@`)
	// notAPassword is a port before a query, or a variable, whose name says which secret would leave.
	notAPassword = text.LazyRegexp(`^\d+[?#]|^\$\w+$|^%\w+%$`)
	// passwordPiece is a variable in capitals, or text that means nothing to a shell or a URL's reader.
	passwordPiece = text.LazyRegexp(`\$[A-Z_][A-Z0-9_]+\b|[\pL\pN_.~%+=,:!*^-]+`)
)

// shellSyntax may start code, so what follows it in a password is shown.
const shellSyntax = ";&|<>(){}[]`\\"

// maskPasswords hides the password in each URL, but for any variables and shell syntax in it.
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
