// Package legacy turns a job of the readers that do not give facts yet into facts.
package legacy

import (
	"slices"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Facts converts a job.
func Facts(j job.Job) *fact.Facts {
	out := &fact.Facts{OldHints: j.Hints}
	a := adapter{}
	for _, f := range j.Files {
		file := &fact.File{File: f.File, Language: language.Of(f.Name, f.Text)}
		for _, m := range f.Mentions {
			file.Mentions = append(file.Mentions, value.Span{File: f.Name, Line: m.Line, Start: m.Start, End: m.End})
		}
		file.Claims = make([]fact.Claim, len(file.Mentions))
		out.Files, a[f.Name] = append(out.Files, file), f
	}
	assigned := map[fact.Origin]bool{}
	assign := func(v job.Var, path fact.Path) {
		for _, known := range v.Known() {
			for _, w := range a.literals(v.Name, known) {
				origin := fact.OriginOf(v.Name, w.Value.Texts[0])
				if !assigned[origin] && known.Pos.File != "" {
					assigned[origin], out.Assignments = true, append(out.Assignments, fact.Assignment{Variable: w, Path: path})
				}
			}
		}
	}
	groups := map[string]int{"": 0}
	for _, l := range j.Launches {
		if _, known := groups[l.Group]; !known {
			groups[l.Group] = len(groups)
		}
		launch := fact.Launch{Program: l.Label, At: span(l.Pos), Role: fact.Job, Job: groups[l.Group], ManyHosts: l.ManyHosts}
		switch {
		case l.Minor:
			launch.Role = fact.Helper
		case l.AtEnd:
			launch.Role = fact.End
		}
		if l.Open {
			launch.Open = value.Reason{Cause: value.NotFollowed}
		}
		if l.Respelled {
			launch.Respelled = fact.Respelled
			if l.Filtered {
				launch.Respelled = fact.Filtered
			}
		}
		for _, v := range l.Vars {
			launch.Env = append(launch.Env, a.variable(v))
			assign(v, fact.Straight)
		}
		out.Launches = append(out.Launches, launch)
	}
	for _, v := range j.Aside {
		path := fact.Indirect
		switch {
		case v.Doubtful:
			path = fact.Doubtful
		case v.Unfollowed:
			path = fact.Unseen
		}
		if v.Unresolved != "" {
			out.Assignments = append(out.Assignments, fact.Assignment{Variable: a.variable(v), Path: path})
		} else {
			assign(v, path)
		}
	}
	for _, f := range j.Findings {
		f.Kind = finding.Kind(f.Message)
		if f.Name != "" {
			v := a.literals(f.Name, job.Value{Text: f.Value, Pos: f.Pos})[0]
			f.At, f.Written = v.At, finding.Written{Name: v.At, Value: v.Value.Texts[0]}
			if f.Value != "" || f.At.Line != f.Line {
				f.At = v.Value.Texts[0].At()
			}
		}
		out.Old = append(out.Old, f)
	}
	return out
}

// Variables converts those of a dump.
func Variables(vars []job.Var) []fact.Variable {
	all := make([]fact.Variable, len(vars))
	for i, v := range vars {
		all[i] = adapter{}.variable(v)
	}
	return all
}

type adapter map[string]job.File

func span(p finding.Pos) value.Span { return value.Span{File: p.File, Line: p.Line} }

func (a adapter) variable(v job.Var) fact.Variable {
	if v.Unresolved == "" {
		out := a.literals(v.Name, v.Value)[0]
		if v.MayBeDefault {
			out.Value.Texts[0] = out.Value.Texts[0].With(value.Default)
		}
		return out
	}
	out := fact.Variable{Name: v.Name, At: a.literals(v.Name, job.Value{Text: value.Hole, Pos: v.Pos})[0].At}
	why := value.Reason{Cause: "old", Subject: v.Unresolved, At: out.At}
	for _, known := range v.Maybe {
		out.Value.Texts = append(out.Value.Texts, a.literals(v.Name, known)[0].Value.Texts[0])
	}
	out.Value.Why, out.Value.MayBeUnset = why, len(v.Maybe) > 0
	switch {
	case !v.Checked && len(v.Maybe) == 0:
		out.Value.Texts = []value.Text{append(value.Unknown(why), value.Piece{S: v.Tail})}
	case !v.Checked:
		out.Value.Texts = append(out.Value.Texts, value.Unknown(why))
	case len(v.Maybe) == 0:
		out.Value.Texts = []value.Text{value.Unknown(value.Reason{Cause: value.NotFollowed, At: out.At})}
	}
	return out
}

// literals finds the mentions that give a value: all on its line that have its text, or else the likeliest one.
func (a adapter) literals(name string, v job.Value) []fact.Variable {
	f := a[v.Pos.File]
	text, traits := strings.TrimSuffix(v.Text, "\r"), value.Traits(0)
	if v.Borrowed {
		traits = value.Borrowed
	}
	at := func(s mention.Span, line int) value.Span {
		return value.Span{File: f.Name, Line: line, Start: s.Start, End: s.End}
	}
	var all []fact.Variable
	var best mention.Mention
	first := sort.Search(len(f.Mentions), func(i int) bool { return f.Mentions[i].Line >= v.Pos.Line-8 })
	for _, m := range f.Mentions[first:min(first+4096, len(f.Mentions))] {
		if m.Line > v.Pos.Line+1 {
			break
		}
		if m.Name != name || m.Role == mention.Prose || m.Line != v.Pos.Line && m.ValueLine != v.Pos.Line {
			continue
		}
		if m.Role > best.Role {
			best = m
		}
		if m.Role == mention.Literal && !m.Printed && m.Value == text && m.ValueSpan != (mention.Span{}) {
			t := value.Literal(text, at(m.ValueSpan, m.ValueLine))
			if m.Default {
				t = t.With(value.Default)
			}
			if text != v.Text {
				t = append(t, value.Piece{S: "\r"})
			}
			all = append(all, fact.Variable{Name: name, At: at(m.Span, m.Line), Value: value.Of(t)})
		}
	}
	if all != nil {
		return slices.Clip(all)
	}
	out := fact.Variable{Name: name, At: span(v.Pos)}
	if best.Name != "" && best.Line == v.Pos.Line {
		out.At = at(best.Span, best.Line)
	}
	t := value.Computed(v.Text, out.At).With(traits)
	if best.Role == mention.Literal && strings.HasPrefix(text, best.Value) && best.ValueSpan != (mention.Span{}) {
		t = append(value.Literal(best.Value, at(best.ValueSpan, best.ValueLine)), value.Piece{S: v.Text[len(best.Value):]})
	} else if best.Role != mention.Literal && text != "" && strings.Contains(f.Text, text) {
		t = t.With(value.Verbatim)
	}
	out.Value = value.Of(t)
	return []fact.Variable{out}
}
