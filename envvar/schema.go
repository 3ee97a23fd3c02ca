package envvar

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// schemaVersion is the value of x-version. It grows when a key is added that changes a verdict,
// so that an older reader refuses the schema and does not pass over the key.
const schemaVersion = "1"

// Schema is the variables that a JSON Schema declares, for a tool that judges the settings of
// another program. They are read by the parsers of a [Registry]. What only that program can know is
// taken as it is: the path of a file, text that refers to other variables, and a type with its own
// parser. The [Var.Type] of a path, and of such a type, is "text". A variable with no default has an
// empty [Var.Default], whatever its type.
//
// A Schema is safe for concurrent use.
type Schema struct {
	Title    string
	Prefixes []string
	Closed   bool // no other name may have one of the prefixes

	declarations *declarations
	paths        map[*variable]*variable     // for each secret, the variable that its NAME_FILE is
	others       map[*group][]*regexp.Regexp // match the names that are allowed, and are no variable's
	offered      []string                    // the names that a misspelled one may stand for
	isFlat       bool                        // it has no items and no NAME_FILE
}

// ParseSchema reads what [Registry.Schema] has written, or a schema of that form; docs/lists.md has
// its keys. The error names the key at fault, and matches [ErrDeclaration]. A keyword that could change
// a verdict, and is not supported, is such an error.
func ParseSchema(data []byte) (*Schema, error) {
	root, err := readJSON(data)
	if err != nil {
		return nil, err
	}
	r := schemaReader{schema: &Schema{paths: map[*variable]*variable{}, others: map[*group][]*regexp.Regexp{}}}
	r.read(root)
	if r.err != nil {
		return nil, r.err
	}
	s := r.schema
	s.isFlat = len(s.paths) == 0 && !slices.ContainsFunc(s.declarations.variables, func(v slot) bool { return v.prefix != "" })
	s.offered = (&loader{declarations: s.declarations, walker: new(walker)}).namesOffered()
	return s, nil
}

// Vars returns all variables, named as in [Registry.Categories].
func (s *Schema) Vars() []Var {
	all := make([]Var, len(s.declarations.variables))
	for i, v := range s.declarations.variables {
		all[i] = v.describe()
	}
	return all
}

// Lookup finds a variable by any name that a load may read, such as DB_0_HOST or TOKEN_FILE.
func (s *Schema) Lookup(name string) (Var, bool) {
	if i, ok := s.declarations.byName[name]; ok {
		return s.declarations.variables[i].describe(), true
	}
	if s.isFlat {
		return Var{}, false
	}
	for _, in := range s.declarations.root.around(name, "") {
		for _, m := range in.group.members {
			switch v, own := m.variable, name[len(in.prefix):]; {
			case v == nil:
			case slices.Contains(v.names, own):
				return (&slot{variable: v, prefix: in.prefix}).describe(), true
			case slices.Contains(v.fileNames, own):
				path := (&slot{variable: s.paths[v]}).describe()
				path.Name = name
				return path, true
			}
		}
	}
	return Var{}, false
}

// Unknown reports whether a name is no variable's, but looks like one: if the schema is closed, any
// name under a prefix does, and else only one that is a single slip from a variable's.
func (s *Schema) Unknown(name string) (UnknownName, bool) {
	start := name[:strings.IndexByte(name, '_')+1] // a schema with no prefix goes by the first word
	i := slices.IndexFunc(s.Prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	if i >= 0 {
		start = s.Prefixes[i]
	}
	if _, declared := s.Lookup(name); declared || start == "" || i < 0 && len(s.Prefixes) > 0 || s.allows(name) {
		return UnknownName{}, false
	}
	for _, candidate := range s.offered {
		if (i >= 0 || strings.HasPrefix(candidate, start)) && nearest.OneSlip(name, candidate) {
			return UnknownName{Name: name, Nearest: candidate}, true
		}
	}
	if !s.Closed || name == start {
		return UnknownName{}, false
	}
	meant, _ := resembles(name, start, s.offered)
	return UnknownName{Name: name, Nearest: meant}, true
}

func (s *Schema) allows(name string) bool {
	return slices.ContainsFunc(s.declarations.root.around(name, ""), func(in placedGroup) bool {
		return slices.ContainsFunc(s.others[in.group], func(p *regexp.Regexp) bool { return p.MatchString(name[len(in.prefix):]) })
	})
}

// Inspect is [Registry.Inspect] for one source. Each refusal is in the Err of its setting.
// It reads no file, and changes nothing.
func (s *Schema) Inspect(source Source) []Setting {
	l := s.declarations.newLoader(newValue(s.declarations.root.typ), []Source{source})
	l.keepSettings()
	for i := range l.slots {
		v := &l.slots[i]
		found := l.sources.find(v.variable, v.prefix, nil)
		known := slices.DeleteFunc(slices.Clone(found), func(r reading) bool { return r.isPath || v.refers(r.Raw) })
		if len(known) > 0 || len(found) == 0 {
			l.fillSlot(v, known)
		} else {
			shown := secret.Redact(found[0].Raw)
			if v.secret {
				shown = secretText
			}
			l.settings = append(l.settings, Setting{
				Var: v.describe(), Value: shown, Set: true, From: Entry{found[0].Name, shown, found[0].Origin},
			})
		}
		if last := &l.settings[len(l.settings)-1]; !last.Set {
			last.Value = last.Default
		}
	}
	return l.settings
}

// refers reports whether the value of a schema's variable depends on other variables.
func (v *variable) refers(raw string) bool { return v.mayRefer && strings.Contains(raw, "$") }
