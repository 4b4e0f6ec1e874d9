package gate

import (
	"encoding/json"
	"fmt"

	"reckon/connector/internal/checkout"
	"reckon/protocol"
)

const (
	maxCodeBytes     = 12000
	maxCodeLineBytes = 400
	// maxMatches are shared among a search's files, so that no one file fills the receipt.
	maxMatches = 80
)

// quotedFile is a file in a receipt. Each line starts with its number.
type quotedFile struct {
	Path  string   `json:"path"`
	Lines []string `json:"lines"`
	More  int      `json:"more_matches,omitempty"`
}

// quotation gathers lines while there is room. It keeps each for the agent and for the user at once, so the two cannot differ.
type quotation struct {
	files    []quotedFile
	excerpts []protocol.Excerpt
	bytes    int
}

// add takes a file's lines with these numbers, and says how many of them fit.
func (q *quotation) add(file checkout.File, numbers []int) int {
	quoted := quotedFile{Path: file.Path}
	q.bytes += len(encode(quoted))
	for at, number := range numbers {
		line := shorten(file.Lines[number-1], maxCodeLineBytes)
		numbered := fmt.Sprintf("%d: %s", number, line)
		if q.bytes += len(encode(numbered)) + len(","); q.bytes > maxCodeBytes {
			break
		}
		if at == 0 || numbers[at-1] != number-1 {
			q.excerpts = append(q.excerpts, protocol.Excerpt{Path: file.Path, First: number})
		}
		excerpt := &q.excerpts[len(q.excerpts)-1]
		quoted.Lines, excerpt.Lines = append(quoted.Lines, numbered), append(excerpt.Lines, line)
	}
	if quoted.Lines != nil {
		q.files = append(q.files, quoted)
	}
	return len(quoted.Lines)
}

// Matches releases what a search of the code found.
func (g Gate) Matches(found checkout.Found) Release {
	q := quotation{files: []quotedFile{}}
	for _, file := range found.Files {
		taken := q.add(file.File, file.Numbers[:min(len(file.Numbers), maxMatches/len(found.Files))])
		if taken == 0 {
			found.More = true
			break
		}
		q.files[len(q.files)-1].More = len(file.Numbers) - taken
	}
	receipt := g.receipt().set("code", q.files)
	if found.More {
		receipt.set("notes", []string{"More files match. Add a word, or give a path."})
	} else if len(q.files) == 0 {
		receipt.set("notes", []string{"No line holds all of these words. A search is plain text, so try fewer or shorter words. " +
			"It leaves out keys, env files, submodules, and binary, minified or very large files."})
	}
	return g.code(receipt, q.excerpts)
}

// Lines releases a range of a file, or as much of its start as fits. Zero stands for either end of the file.
func (g Gate) Lines(file checkout.File, from, to int) Release {
	if from = max(from, 1); from > len(file.Lines) {
		return g.Invalid(fmt.Sprintf("%q has %d lines.", file.Path, len(file.Lines)))
	}
	if to == 0 || to > len(file.Lines) {
		to = len(file.Lines)
	}
	var numbers []int
	for number := from; number <= to && len(numbers) < protocol.MaxCodeLines; number++ {
		numbers = append(numbers, number)
	}
	var q quotation
	next := from + q.add(file, numbers)
	receipt := g.receipt().set("code", q.files).set("line_count", len(file.Lines))
	if next <= to {
		receipt.set("notes", []string{fmt.Sprintf("No more fits in one result. If you need the rest, read from line %d.", next)})
	}
	return g.code(receipt, q.excerpts)
}

// Folder releases the names in one of the code's folders.
func (g Gate) Folder(names []string) Release {
	return g.code(g.receipt().set("entries", counted(names, maxCodeBytes/2)), nil)
}

// code is withheld whole under sealed: a repository's fixtures and seeds may be copies of real rows.
func (g Gate) code(receipt *object, excerpts []protocol.Excerpt) Release {
	if g.sealed() {
		return g.Invalid(whySealed + ", so the code is not read.")
	}
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt), Excerpts: excerpts, FromData: true}
}

// CodeLinesIn counts the lines of code that a receipt's text quotes.
func CodeLinesIn(receipt string) (lines int64) {
	var quoted struct{ Code []quotedFile }
	_ = json.Unmarshal([]byte(receipt), &quoted) // any other receipt quotes none
	for _, file := range quoted.Code {
		lines += int64(len(file.Lines))
	}
	return lines
}
