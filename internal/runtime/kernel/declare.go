//go:build linux

package kernel

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// A function is one member of a family.
type function struct {
	*family
	words []string
}

// functions has the overloads of each of the API's thousands of names.
var functions = sync.OnceValue(func() map[string][]function {
	all := map[string][]function{}
	var expand func(f *family, name string, words []string)
	expand = func(f *family, name string, words []string) {
		before, rest, found := strings.Cut(name, "{")
		if !found {
			all[name] = append(all[name], function{f, words})
			return
		}
		axis, after, _ := strings.Cut(rest, "}")
		for _, c := range axes["{"+axis+"}"] {
			expand(f, before+c.piece+after, slices.Concat(words, c.words))
		}
	}
	for i := range families {
		expand(&families[i], "rocshmem_"+families[i].name, nil)
	}
	return all
})

// A vocabulary is what a source's words tell of the names that it may use.
type vocabulary struct {
	words    map[string]bool
	own      map[string]bool // the names that it defines itself
	standard map[string]bool // the names that it takes from namespace std, unless it opens that itself
	pastes   bool
}

func newVocabulary(text string) vocabulary {
	tokens := cxx.Split(text)
	v := vocabulary{words: map[string]bool{}, own: tokens.Defined(), standard: map[string]bool{}}
	opensStd := false
	for i, t := range tokens {
		v.words[t.Text] = true
		v.pastes = v.pastes || t.Text == "#" && tokens.Text(i+1) == "#"
		if t.Text == "std" {
			v.standard[tokens.Text(i+3)], opensStd = true, opensStd || tokens.Text(i+1) == "{"
		}
	}
	if opensStd {
		v.standard = nil
	}
	return v
}

// spells reports whether a name is one of the words, or could be pasted from them.
func (v vocabulary) spells(name string) bool {
	if v.words[name] || !v.pastes {
		return v.words[name]
	}
	reached := make([]bool, len(name)+1)
	reached[0] = true
	for from := range len(name) {
		for to := from + 1; reached[from] && to <= len(name); to++ {
			reached[to] = reached[to] || v.words[name[from:to]]
		}
	}
	return reached[len(name)]
}

// standardNames has the headers of names in std that programs use with no include of
// their own, because rocSHMEM's header happens to bring them in.
var standardNames = map[string]string{
	"is_same": "type_traits", "is_same_v": "type_traits", "is_integral": "type_traits", "is_integral_v": "type_traits",
	"is_floating_point": "type_traits", "is_floating_point_v": "type_traits", "enable_if": "type_traits", "enable_if_t": "type_traits",
	"conditional_t": "type_traits", "numeric_limits": "limits", "move": "utility", "forward": "utility", "swap": "utility",
}

// declare returns the text of <rocshmem/api.hpp> for a source. It has only what the
// source may use, since the whole API would take many seconds to compile.
func declare(text string) string {
	v := newVocabulary(text)
	var declarations, macros strings.Builder
	for _, constant := range constants {
		var used, taken bool
		for _, t := range cxx.Split(constant) {
			if strings.HasPrefix(strings.ToLower(t.Text), "rocshmem_") && t.Text != "rocshmem_team_t" {
				used, taken = used || v.spells(t.Text), taken || v.own[t.Text]
			}
		}
		if used && !taken {
			declarations.WriteString(constant + "\n")
		}
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(functions())), func(name string) bool { return !v.spells(name) })
	slices.Sort(names)
	for _, name := range names {
		declarations.WriteString(overloads(name, v.own[name]))
		if !v.own[name] {
			fmt.Fprintf(&macros, "#define %s(...) %[1]s_at<RS_LINE>(__VA_ARGS__)\n", name)
		}
	}
	includes := ""
	for _, short := range [][2]string{{"__half", "hip/hip_fp16.h"}, {"__hip_bfloat16", "hip/hip_bf16.h"}} {
		if v.words[short[0]] || strings.Contains(declarations.String(), short[0]) { // as rocSHMEM's header includes them
			includes += "#include <" + short[1] + ">\n"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(standardNames)) {
		if v.standard[name] {
			includes += "#include <" + standardNames[name] + ">\n"
		}
	}
	return includes + "namespace rocshmem {\n" + declarations.String() + "}\n" + macros.String()
}

// overloads defines the functions of one name. A function has exactly rocSHMEM's
// parameters, so it cannot know its caller's line. A macro turns each call into one of
// NAME_at<line>, and leaves the function itself to pointers and references.
//
// If the source has a function of that name, there can be no macro. Ours are then
// templates, to which an equally good function is preferred.
func overloads(name string, taken bool) string {
	var text string
	for _, f := range functions()[name] {
		switch {
		case taken:
			text += "template <unsigned line = 0> " + f.define(name, "")
		case f.ours || name == "rocshmem_fence":
			text += "template <unsigned line> " + f.define(name+"_at", "")
		default:
			text += "template <unsigned line> " + f.define(name+"_at", "") + f.define(name, "constexpr unsigned line = 0; ")
		}
	}
	if name == "rocshmem_fence" && !taken {
		text += fenceObject
	}
	return text
}

// fenceObject stands for the two overloads of rocshmem_fence. Programs take a reference
// to that name without choosing one, which in rocSHMEM finds the host's function.
const fenceObject = `struct rocshmem_fence_overloads {
  typedef void All(), One(int);
  RS_INLINE void operator()() const { rocshmem_fence_at<0>(); }
  RS_INLINE void operator()(int pe) const { rocshmem_fence_at<0>(pe); }
  RS_INLINE constexpr operator All *() const { return rocshmem_fence_at<0>; }
  RS_INLINE constexpr operator One *() const { return rocshmem_fence_at<0>; }
  RS_INLINE constexpr rocshmem_fence_overloads operator&() const { return {}; }
};
static __device__ constexpr rocshmem_fence_overloads rocshmem_fence = {};
`

func (f function) define(name, prologue string) string {
	parameters := f.parameters
	if at := slices.Index(f.words, "$CTX"); at >= 0 {
		prologue += "rs::Call c = {$CTX, line}; "
		if f.words[at+1] == "ctx" {
			parameters = strings.TrimSuffix("rocshmem_ctx_t ctx, "+parameters, ", ")
		}
	}
	if strings.Contains(parameters, "rocshmem_team_t team") {
		prologue += "team = rs::resolved(team); "
	}
	text := fmt.Sprintf("RS_INLINE %s %s(%s) { RS_UNCHECKED; %sreturn (%[1]s)(%[5]s); }\n", f.result, name, parameters, prologue, f.body)
	// A word's meaning may have another word in it.
	return word().ReplaceAllStringFunc(word().ReplaceAllStringFunc(text, f.meaning), f.meaning)
}

var word = lazy.Regexp(`\$[A-Z]+`)

func (f function) meaning(word string) string { return f.words[slices.Index(f.words, word)+1] }
