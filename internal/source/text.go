package source

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold reads one of rehearse's own words: in any letter case, with or without "-" and "_".
func Fold(word string) string {
	word = strings.ReplaceAll(word, "-", "")
	word = strings.ReplaceAll(word, "_", "")
	return strings.ToLower(word)
}

// Printable makes a user's text safe to show on one line: it is quoted if it has control characters.
// Goldens store what it returns, so its rule cannot change.
func Printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// Brief is Printable for text that may be too long for a message.
func Brief(text string) string {
	const maxLength = 60 // characters
	if start, rest := SplitAt(text, maxLength); rest != "" {
		return Printable(start + "…")
	}
	return Printable(text)
}

// SplitAt cuts text after a number of characters.
func SplitAt(text string, characters int) (before, after string) {
	count := 0
	for offset := range text {
		if count >= characters {
			return text[:offset], text[offset:]
		}
		count++
	}
	return text, ""
}

func lastCharacters(text string, characters int) string {
	from := len(text)
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return text[from:]
}
