//go:build linux

package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// kernels has the names of the parameters of each kernel that a source defines. It is read with no
// preprocessor, so it serves only for messages. Kernels of one name that differ in them have none.
type kernels map[string][]string

func findKernels(source hip.Source) kernels {
	all := kernels{}
	for _, code := range append(slices.Collect(maps.Values(source.Headers)), source.Code) {
		tokens, inHead := cxx.Split(code), false
		for i, t := range tokens {
			switch {
			case t.Text == "__global__":
				inHead = true
			case t.Text == ";" || t.Text == "{":
				inHead = false
			case inHead && t.Text == "(" && tokens.Text(tokens.After(i)) == "{":
				kernel, names := tokens.Text(i-1), parameterNames(tokens[i+1:tokens.After(i)])
				if other, known := all[kernel]; known && !slices.Equal(other, names) {
					names = nil
				}
				all[kernel] = names
			}
		}
	}
	return all
}

// parameterNames turns "float *a, int b[], Pair<int, 2> *)" into "a", "b" and "".
func parameterNames(list cxx.Tokens) (names []string) {
	depth, name := 0, ""
	for _, t := range list {
		switch {
		case depth == 0 && (t.Text == "," || t.Text == ")"):
			names, name = append(names, name), ""
		case t.Text == "(" || t.Text == "<" || t.Text == "[":
			depth++
		case t.Text == ")" || t.Text == ">" || t.Text == "]":
			depth--
		case depth > 0 || t.Text == "const" || strings.HasPrefix(t.Text, "__restrict"):
		case t.IsWord():
			name = t.Text
		default:
			name = ""
		}
	}
	return names
}

// of returns the names for a kernel such as "app::scale<float>".
func (k kernels) of(kernel string) []string {
	kernel, _, _ = strings.Cut(kernel, "<")
	return k[kernel[strings.LastIndex(kernel, ":")+1:]]
}
