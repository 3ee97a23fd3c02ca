package envvar

import (
	"fmt"
	"slices"
	"strings"
)

// A spec is all that a declaration says of a variable, but for its Go type. It is plain
// data: values are kept as the text that a user would write.
type spec struct {
	names      []string // the main name first; none for a field that only takes its default
	fileNames  []string // those that hold the path of a file with the text, such as TOKEN_FILE
	deprecated []string // those of names that should no longer be set

	defaultText string
	hasDefault  bool // even an empty one

	required, notEmpty, file, expand, unset bool
	secret, trim                            bool
	onlyHidden                              bool // a secret that keeps its flag and is given no NAME_FILE, as when only its name says so
	inSection                               bool // read only if its optional section is there

	min, max, not string
	oneOf         []string

	separator, pairSeparator string

	description, category string
	typeWord, allowedText string // what help says in place of the derived words

	schemaOnly
}

// schemaOnly is what only a schema says of a variable.
type schemaOnly struct {
	choices, keyChoices []string // of a listedEnum, in the form of [Enum]
	among               []string // the numbers that it may be
	defaultShown        string   // how a default is shown that is hidden, or not known before a load
	mayRefer            bool     // the program expands it, so a text with a "$" cannot be judged
	mayLackDefault      bool     // with none, its value when unset is not known, where a field's is zero
	mayBeUnset          bool     // even with notEmpty
	emptyIsUnset        bool
}

// mustBeSet reports whether a load fails when nothing gives the variable a value.
func (s *spec) mustBeSet() bool {
	return len(s.names) > 0 && !s.mayBeUnset && (s.required && !s.hasDefault || s.notEmpty && s.defaultText == "")
}

// isIndirect reports whether the text only leads to the value.
func (s *spec) isIndirect() bool { return s.expand || s.file }

func (s *spec) reads(name string) bool {
	return slices.Contains(s.names, name) || slices.Contains(s.fileNames, name)
}

// checkOptions refuses an unknown word after the name in the tag env.
func checkOptions(options []string) error {
	for _, option := range options {
		switch option {
		case "", "required", "notEmpty", "file", "expand", "unset", "init":
		case "secret", "trim":
			return fmt.Errorf(`has the unknown option %q: write the tag %s:"true"`, option, option)
		default:
			return fmt.Errorf("has the unknown option %q: the options are %s", option,
				"required, notEmpty, file, expand, unset, init and -")
		}
	}
	return nil
}

// readTags fills s from the tags of a field. Its name is given without the prefixes of the scope.
func (s *spec) readTags(name string, t tags, in *scope) error {
	options := t.options()
	has := func(option string) bool { return slices.Contains(options, option) }
	s.required, s.notEmpty = has("required"), has("notEmpty")
	s.file, s.expand, s.unset = has("file"), has("expand"), has("unset")
	s.secret, s.trim, s.inSection, s.category = in.secret, in.trim, in.section, in.category
	s.defaultText, s.hasDefault = t.lookup("envDefault")
	s.min, s.max, s.not, s.oneOf = t.get("min"), t.get("max"), t.get("not"), strings.Fields(t.get("oneOf"))
	s.separator, s.pairSeparator = t.get("envSeparator"), t.get("envKeyValSeparator")
	s.description, s.typeWord, s.allowedText = t.get("desc"), t.get("type"), t.get("allowed")
	if name == "" {
		return nil
	}
	s.names = []string{in.prefix() + name}
	return s.addOtherNames(t, in)
}

// addOtherNames reads the tags also and deprecated.
func (s *spec) addOtherNames(t tags, in *scope) error {
	also := strings.Fields(t.get("also"))
	for _, written := range also {
		if _, err := s.addName(written, in); err != nil {
			return err
		}
	}
	if t.get("deprecated") == "true" {
		s.deprecated = slices.Clone(s.names)
		return nil
	}
	for written := range strings.FieldsSeq(t.get("deprecated")) {
		// The words of a remark such as "use PORT" must not become names.
		if written != strings.ToUpper(written) && !slices.Contains(also, written) {
			return fmt.Errorf(`has %q in its tag deprecated, which takes "true" or the variable's former names`, written)
		}
		name, err := s.addName(written, in)
		if err != nil {
			return err
		}
		s.deprecated = append(s.deprecated, name)
	}
	return nil
}

func (s *spec) addName(written string, in *scope) (string, error) {
	name, err := in.fullName(written)
	switch {
	case err != nil:
		return "", err
	case name == s.names[0]:
		return "", fmt.Errorf("has its own name as another one, since the prefix goes before %s: write /%[1]s", written)
	case !slices.Contains(s.names, name):
		s.names = append(s.names, name)
	}
	return name, nil
}
