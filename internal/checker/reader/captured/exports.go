package captured

import (
	"bytes"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// cutKeyword removes "export " or "declare -x ", with any further options.
func cutKeyword(line []byte) (rest []byte, ok bool) {
	keyword, rest, _ := bytes.Cut(line, []byte(" "))
	exported := string(keyword) == "export"
	if !exported && string(keyword) != "declare" && string(keyword) != "typeset" {
		return nil, false
	}
	for bytes.HasPrefix(rest, []byte("-")) {
		var option []byte
		option, rest, _ = bytes.Cut(rest, []byte(" "))
		exported = exported || bytes.IndexByte(option, 'x') >= 0
	}
	return rest, exported
}

// declaration takes what follows the keyword on the first line of one.
func (p *Parser) declaration(rest []byte) (kind Kind, name, value []byte) {
	if name = nameOf(rest); name != nil {
		if value, ok := unquoted(bytes.TrimRight(rest[len(name)+1:], " \t\r")); ok {
			return Variable, name, value
		}
	}
	p.statement, p.quote = append([]byte("export "), rest...), openQuote(0, rest)
	return p.parse()
}

// unquoted returns what is between two quotes, if no character in it means anything to a shell.
// That is so for most values, and a dump has millions.
func unquoted(word []byte) (text []byte, ok bool) {
	last := len(word) - 1
	if last < 1 || word[0] != word[last] || word[0] != '"' && word[0] != '\'' {
		return nil, false
	}
	return word[1:last], !bytes.ContainsAny(word[1:last], "\"'\\$`")
}

// goOn takes a line within an open quote.
func (p *Parser) goOn(line []byte) (kind Kind, name, value []byte) {
	if len(p.statement) > 2*maxValue {
		return Inside, nil, nil
	}
	p.statement, p.quote = append(append(p.statement, '\n'), line...), openQuote(p.quote, line)
	switch end := bytes.TrimRight(line, " \t\r"); {
	case p.quote != 0:
		return Inside, nil, nil
	case !bytes.HasSuffix(end, []byte(`"`)) && !bytes.HasSuffix(end, []byte(`'`)): // no shell prints that, but a trace has stray quotes
		p.statement = nil
		return Other, nil, nil
	}
	return p.parse()
}

// openQuote returns the quote that is open after a line, given the one that was open before it, or 0.
func openQuote(quote byte, line []byte) byte {
	f := function{quote: quote}
	f.scan(line)
	return f.quote
}

// parse ends the statement, unless its quote is still open.
func (p *Parser) parse() (kind Kind, name, value []byte) {
	statement := bytes.TrimRight(p.statement, " \t\r")
	const deepest = 1000 // the parser's stack grows with each open bracket
	if bytes.Count(statement, []byte("("))+bytes.Count(statement, []byte("{")) > deepest {
		p.statement = nil
		return Other, nil, nil
	}
	file, err := syntax.NewParser().Parse(bytes.NewReader(statement), "")
	if syntax.IsIncomplete(err) && p.quote != 0 {
		return Inside, nil, nil
	}
	p.statement = nil
	if err != nil || len(file.Stmts) != 1 {
		return Other, nil, nil
	}
	clause, ok := file.Stmts[0].Cmd.(*syntax.DeclClause)
	if !ok || len(clause.Args) == 0 || clause.Args[0].Name == nil {
		return Other, nil, nil
	}
	first := clause.Args[0]
	name = []byte(first.Name.Value)
	if first.Naked || clause.Args[len(clause.Args)-1].Array != nil { // no value, or zsh's PATH with its array
		return Inside, nil, nil
	}
	text, ok := literal(first.Value)
	if !ok || len(clause.Args) > 1 {
		return Other, nil, nil
	}
	return Variable, name, []byte(text)
}

// literal returns the text of a word, unless it has an expansion, which no shell prints.
func literal(word *syntax.Word) (text string, ok bool) {
	if word == nil {
		return "", true
	}
	ok = true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			ok = false
		}
		return ok
	})
	if !ok {
		return "", false
	}
	// An empty quote before it keeps a tilde as it is, and an empty word from being dropped.
	quoted := &syntax.Word{Parts: append([]syntax.WordPart{&syntax.SglQuoted{}}, word.Parts...)}
	fields, err := expand.Fields(&expand.Config{}, quoted)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}
