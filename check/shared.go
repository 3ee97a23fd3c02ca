package check

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// use is a place that computes with a setting.
type use struct {
	name string
	at   finding.Pos
}

// outsideUses returns each file's first use of each setting that it may have got from outside
// itself. Images, launchers and computed paths hide who gives it the value, so any file may.
func outsideUses(files []job.File) []use {
	var uses []use
	for _, f := range files {
		if mention.IsDocument(f.Name) || mention.IsRecord(f.Name) || !slices.ContainsFunc(f.Mentions, func(m mention.Mention) bool { return m.Read }) {
			continue
		}
		own, seen := ownExpansions(f), map[string]bool{}
		for _, m := range f.Mentions {
			if m.Read && !own[m.Start] && !seen[m.Name] {
				seen[m.Name] = true
				uses = append(uses, use{strings.Clone(m.Name), finding.Pos{File: f.Name, Line: m.Line}})
			}
		}
	}
	return uses
}

// ownExpansions returns the offsets at which a shell script expands a variable that it is sure to have set itself.
func ownExpansions(f job.File) map[int]bool {
	const maxSize = 64 << 10 // bounds the parser's recursion
	if len(f.Text) > maxSize || !mention.IsShell(f.Name, f.Text) {
		return nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(f.Text), f.Name)
	if err != nil {
		return nil
	}
	offsets, set := map[int]bool{}, map[string]bool{}
	for _, stmt := range script.Stmts {
		for node := range syntax.Preorder(stmt) {
			switch node := node.(type) {
			case *syntax.ParamExp:
				if node.Param != nil && set[node.Param.Value] {
					offsets[int(node.Param.Pos().Offset())] = true
				}
			case *syntax.Assign:
				if node.Name == nil { // as in export $(cat file)
					clear(set)
				} else if !isOwnValue(node) {
					delete(set, node.Name.Value)
				}
			case *syntax.CallExpr:
				switch commandOf(node) {
				case "source", ".", "eval": // which may define a function that sets it later
					return nil
				case "module", "ml", "read":
					clear(set)
				}
			}
		}
		for _, a := range assignments(stmt) {
			if a.Name != nil && a.Value != nil && !a.Append && isOwnValue(a) {
				set[a.Name.Value] = true
			}
		}
	}
	return offsets
}

func commandOf(call *syntax.CallExpr) string {
	if len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}

// assignments returns those that outlast a statement, whichever way it goes.
func assignments(stmt *syntax.Stmt) []*syntax.Assign {
	if decl, ok := stmt.Cmd.(*syntax.DeclClause); ok {
		return decl.Args
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 {
		return call.Assigns
	}
	return nil
}

// isOwnValue reports whether a takes neither the variable's earlier value nor a command's output.
func isOwnValue(a *syntax.Assign) bool {
	for node := range syntax.Preorder(a) {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.ParamExp:
			if node.Excl || node.Param != nil && node.Param.Value == a.Name.Value {
				return false
			}
		}
	}
	return true
}
