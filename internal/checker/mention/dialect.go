package mention

import (
	"path"
	"slices"
	"strings"
)

// dialect is the little that the scanner knows of a kind of file. In all of them
// a # may start a comment.
type dialect struct {
	comment string      // what else starts a comment that ends with its line
	blocks  [][2]string // what opens and closes a longer one
	// program means that a bare word is an identifier, and only what is in quotes is text.
	program bool
	// document means that only code blocks count.
	document bool
	notebook bool
	makefile bool
	toml     bool
	patch    bool
}

var (
	markup    = [][2]string{{"<!--", "-->"}}
	templates = [][2]string{{"{{/*", "*/"}, {"{{- /*", "*/"}, {"{# ", "#}"}}
	slashes   = [][2]string{{"/*", "*/"}}
)

func dialectOf(file, text string) dialect {
	base := strings.ToLower(path.Base(file))
	for _, template := range []string{".j2", ".jinja", ".in", ".tmpl", ".template"} {
		base = strings.TrimSuffix(base, template)
	}
	first, _, _ := strings.Cut(text[:min(len(text), 200)], "\n")
	switch ext := strings.TrimPrefix(path.Ext(base), "."); {
	case among(ext, " md markdown mdx qmd rst adoc "), among(base, " readme changelog changes news "):
		return dialect{document: true, blocks: markup}
	case ext == "mk", strings.HasPrefix(base, "makefile"), base == "gnumakefile":
		return dialect{makefile: true}
	case ext == "toml":
		return dialect{toml: true}
	case ext == "patch", ext == "diff":
		return dialect{patch: true}
	case ext == "ipynb":
		return dialect{notebook: true}
	case among(ext, " c h cc cpp cxx hpp hh inc hip cu cuh go rs java scala kt js jsx ts tsx groovy gradle tf hcl nomad cue nf jsonnet "), base == "jenkinsfile":
		return dialect{program: true, comment: "//", blocks: slashes}
	case among(ext, " py pyi pyx cmake bzl rb jl pl nix "), base == "cmakelists.txt", strings.HasPrefix(first, "#!") && strings.Contains(first, "python"):
		return dialect{program: true}
	case among(ext, " json jsonc json5 "):
		return dialect{comment: "//", blocks: slashes}
	case ext == "lua":
		return dialect{program: true, comment: "--", blocks: [][2]string{{"--[[", "]]"}, {"help([[", "]]"}}}
	case among(ext, " ini cfg conf service "):
		return dialect{comment: ";"}
	case among(ext, " xml html "):
		return dialect{blocks: markup}
	case among(ext, " yaml yml tpl "):
		return dialect{blocks: templates}
	}
	return dialect{}
}

// IsCommentLine reports whether a line holds nothing but a comment.
func IsCommentLine(file, line string) bool {
	d, line := dialectOf(file, ""), strings.TrimSpace(line)
	for _, block := range d.blocks {
		if strings.HasPrefix(line, block[0]) {
			return true
		}
	}
	return strings.HasPrefix(line, "#") || d.comment != "" && strings.HasPrefix(line, d.comment)
}

// IsShell reports whether a file's first line, or else its name, shows a shell script.
func IsShell(file, text string) bool {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return slices.ContainsFunc(strings.Fields(first[2:]), func(word string) bool {
			return among(path.Base(word), " sh bash dash ash ksh zsh csh tcsh bats ")
		})
	}
	return among(strings.TrimPrefix(path.Ext(strings.ToLower(file)), "."), " sh bash sbatch slurm pbs lsf zsh ksh csh bashrc zshrc profile bash_profile envrc ")
}

// IsProgram reports whether a file is in a language in which only what is in quotes is text.
func IsProgram(file, text string) bool { return dialectOf(file, text).program }

// IsMakefile reports whether a file's name shows a Makefile.
func IsMakefile(file string) bool { return dialectOf(file, "").makefile }

// IsDocument reports whether a file's name shows a document, in which only code blocks count.
func IsDocument(file string) bool { return dialectOf(file, "").document }

// KeepsQuotes reports whether a file's name shows a format in which quotes are part of a value.
func KeepsQuotes(file string) bool {
	return among(strings.TrimPrefix(path.Ext(strings.ToLower(file)), "."), " ini cfg conf properties ")
}

// HoldsShell reports whether an export in a file is a shell's, and not one of Make or of a .env file.
func HoldsShell(file string) bool {
	return !dialectOf(file, "").makefile && !strings.Contains(path.Base(file), ".env")
}

// IsRecord reports whether a file's name shows a log or a patch, which tell what was.
func IsRecord(file string) bool {
	ext := strings.TrimRight(strings.TrimPrefix(path.Ext(strings.ToLower(file)), "."), "0123456789") // PBS appends the job's number to .o and .e
	return among(ext, " out log err o e stdout stderr patch diff rej ")
}

// IsOtherLanguage reports whether a file's name shows a language that has no reader.
func IsOtherLanguage(file string) bool {
	d, base := dialectOf(file, ""), strings.ToLower(path.Base(file))
	return d.document || d.notebook || d.program || d.makefile || d.toml || d.patch || base == "justfile" ||
		among(strings.TrimPrefix(path.Ext(base), "."), " ini service tcl tpl xml html csv tsv fish ps1 bat def txtar ")
}
