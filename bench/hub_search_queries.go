package main

import (
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

// A hubSearch is a query with the first page of its hits, as a scan of the history finds them.
type hubSearch struct {
	query string
	// byAgent says that the first agent searches its own chat. Otherwise the owner searches all.
	byAgent bool
	hits    []string
}

const kindsOfSearch = 9

// queries returns one query of each kind.
func (t *talk) queries(n int) [kindsOfSearch]string {
	ranked := func(from, to int) string { return t.words[from+t.IntN(to-from)] }
	return [...]string{
		t.rare[n%rareWords],                                            // a word that no message has
		ranked(20_000, 50_000),                                         // a rare word
		ranked(0, 50),                                                  // a common word
		ranked(5000, 10_000)[:2] + ranked(0, 50),                       // part of a word, or of none
		ranked(200, 2000) + " " + ranked(200, 2000),                    // two words that seldom meet
		ranked(0, 50) + " " + t.rare[n%rareWords],                      // a common word and one that no message has
		`"` + ranked(0, 200) + " " + ranked(0, 200) + `"`,              // a phrase of common words
		string([]rune{0x4e00 + t.Int32N(300), 0x4e00 + t.Int32N(300)}), // Chinese
		fmt.Sprint(n % 10),                                             // a digit, which no message has
	}
}

// makeHubSearches makes so many searches of each kind, for the history that [addHistory] writes.
func makeHubSearches(size, ofEachKind int) ([]hubSearch, error) {
	talk := newTalk()
	history := make([]string, size)
	for n := range history {
		history[n] = search.Fold(talk.text())
	}
	var searches []hubSearch
	for n := range ofEachKind {
		for _, typed := range talk.queries(n) {
			query, err := search.Parse(typed)
			if err != nil {
				return nil, err
			}
			s := hubSearch{query: typed, byAgent: n%2 == 1}
			for i := size - 1; i >= 0 && len(s.hits) < page; i-- {
				isVisible := !s.byAgent || i/2%historyAgents == 0
				if isVisible && query.Matches(history[i]) {
					s.hits = append(s.hits, historyID(i))
				}
			}
			searches = append(searches, s)
		}
	}
	return searches, nil
}

// historyID is the id of a seeded hub's nth message.
func historyID(n int) string { return fmt.Sprintf("msg_%016d", n) }

func isHistoryID(id string) bool { return strings.HasPrefix(id, "msg_00000") }
