package language

import (
	"cmp"
	"path"
	"strings"
	"sync"
)

type (
	words = []string
	pairs = [][2]string
)

// lastApplied is the key under which kubectl records an earlier state of an object. That state counts as a comment.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

var (
	likeShell = pairs{{"#"}, {"`#", "`"}}
	likeINI   = pairs{{"#"}, {"\n;"}}
	likeC     = pairs{{"//"}, {"/*", "*/"}}
	likeXML   = pairs{{"<!--", "-->"}}
	likeYAML  = pairs{ // with those of Helm and Jinja
		{"#"}, {"`#", "`"}, {"{{/*", "*/"}, {"{{- /*", "*/"}, {"{# ", "#}"}, {lastApplied + ": |\n"}, {lastApplied + ": |\r\n"},
	}
	tripled = pairs{{`"""`, `"""`}, {"'''", "'''"}}
	ticks   = pairs{{"`", "`"}}
)

// The rows that code refers to.
var (
	plain  = Language{Open: true}
	record = Language{
		Kind: Record, Open: true,
		extensions: words{
			"out", "log", "err", "o", "e", "stdout", "stderr", "jsonl", "ndjson", "orig", "bak", "backup", "old", "golden",
		},
	}
	shell = Language{
		Kind: Definition, Form: Shell, aliases: words{"shell", "dash", "ash", "tcsh", "shellscript"},
		extensions: words{
			"sh", "bash", "zsh", "ksh", "csh", "bats", "sbatch", "slurm", "pbs", "lsf",
			"bashrc", "zshrc", "profile", "bash_profile", "envrc",
		},
	}
	yaml = Language{Kind: Definition, Form: YAML, Comments: likeYAML, extensions: words{"yaml", "yml"}}
	json = Language{Kind: Definition, Form: YAML, Comments: append(pairs{{`"` + lastApplied}}, likeC...), extensions: words{"json"}}

	python = Language{
		Program: true, Form: Python, LongStrings: tripled,
		extensions: words{"py"}, aliases: words{"python", "uv", "python3", "ipython"},
		Getters:  words{"getenv", "get", "pop", "delenv"},
		Printers: words{"print(", "raise ", "warnings.warn(", "sys.exit(", "sys.stderr.write(", "sys.stdout.write("},
	}
)

// table is in the order in which names are tried. An extension goes before any name.
var table = withDefaults([]*Language{
	&plain, &record, &shell, &yaml, &json, &python,
	{Notes: true, Open: true, extensions: words{"txt"}},
	{
		Kind: Document, Comments: likeXML,
		extensions: words{"md", "markdown", "mdx", "qmd", "rst", "adoc"}, names: words{"readme", "changelog", "changes", "news"},
	},
	{Kind: Notebook, extensions: words{"ipynb"}},
	{Kind: Record, Comments: pairs{{"#"}, {"\n-"}, {"\n+#"}, {"\n+//"}}, extensions: words{"patch", "diff", "rej"}},
	{Kind: Record, Comments: likeXML, extensions: words{"html", "htm", "svg", "tex"}},
	{Comments: likeXML, extensions: words{"xml"}},
	{Comments: likeC, extensions: words{"jsonc", "json5"}},
	{extensions: words{"csv", "tsv", "txtar"}},

	{Kind: Definition, Form: Dotenv, Open: true, extensions: words{"env", "dotenv"}, names: words{".env*"}},
	{
		Kind: Definition, Make: true, LongStrings: pairs{{"define ", "endef"}},
		extensions: words{"mk"}, names: words{"makefile*", "gnumakefile"}, aliases: words{"make", "makefile"},
	},
	{
		Kind: Definition, Form: Dockerfile,
		extensions: words{"dockerfile", "containerfile"}, names: words{"dockerfile*", "containerfile*"}, aliases: words{"docker"},
	},
	{Kind: Definition, extensions: words{"toml", "tcl", "def", "fish", "ps1"}, names: words{"justfile", "procfile"}},
	{Kind: Definition, Comments: pairs{{"\nREM "}, {"\nrem "}, {"\n::"}}, extensions: words{"bat"}},
	{Kind: Definition, Comments: likeYAML, extensions: words{"tpl"}},
	{Kind: Definition, Comments: likeINI, extensions: words{"service"}},
	{Kind: Definition, Comments: likeINI, KeepsQuotes: true, extensions: words{"ini", "properties"}},
	{Kind: Definition, Comments: likeINI, KeepsQuotes: true, extensions: words{"conf", "cfg"}, Open: true},

	{
		Program: true, Comments: likeC, LongStrings: pairs{{`R"(`, `)"`}},
		extensions: words{"c", "h", "cc", "cpp", "cxx", "hpp", "hh", "inc", "hip", "cu", "cuh"}, aliases: words{"c++", "cuda"},
		Printers: words{
			"printf(", "fprintf(stderr", "fprintf(stdout", "puts(", "perror(", "assert(", "static_assert(",
			"std::cout ", "std::cerr ", "cout ", "cerr ", "throw ", "#error ", "#warning ",
		},
	},
	{
		Program: true, Comments: likeC, LongStrings: ticks, extensions: words{"go"},
		Printers: words{"fmt.Print", "fmt.Errorf(", "errors.New(", "panic(", "log.Print", "log.Fatal", "t.Error", "t.Fatal"},
	},
	{
		Program: true, Comments: likeC, extensions: words{"rs"}, aliases: words{"rust"},
		Printers: words{"print!(", "println!(", "eprintln!(", "panic!("},
	},
	{
		Program: true, BareKeys: true, Comments: likeC, LongStrings: ticks,
		extensions: words{"js", "jsx", "mjs", "ts", "tsx"}, aliases: words{"node", "javascript", "typescript"},
		Printers: words{"console.log(", "console.warn(", "console.error(", "throw "},
	},
	{
		Program: true, Comments: likeC, LongStrings: tripled,
		extensions: words{"java", "scala", "kt", "groovy", "gradle", "nf", "cs", "swift"}, names: words{"jenkinsfile*"},
		Printers: words{"System.out.println(", "System.err.println(", "throw "},
	},
	{
		Program: true, BareKeys: true, Comments: append(pairs{{"#"}}, likeC...), LongStrings: tripled,
		extensions: words{"tf", "hcl", "nomad", "cue", "jsonnet", "nix"},
	},
	{ // with Lmod's functions
		Program: true, Comments: pairs{{"--[[", "]]"}, {"--"}}, LongStrings: pairs{{"[[", "]]"}},
		extensions: words{"lua"},
		Printers:   words{"print(", "error(", "help(", "whatis(", "LmodMessage(", "LmodWarning(", "LmodError("},
	},
	{Program: true, extensions: words{"cmake"}, names: words{"cmakelists.txt"}, Printers: words{"message(", "option("}},
	{
		Program: true, LongStrings: tripled, Getters: words{"getenv", "get", "fetch"}, Printers: words{"raise ", "die "},
		extensions: words{"pyi", "pyx", "bzl", "rb", "jl", "pl", "r"}, aliases: words{"ruby", "perl", "julia"},
	},
})

// withDefaults completes the rows. Unless one says otherwise, it has no reader, and the comments of a shell.
func withDefaults(rows []*Language) []*Language {
	for _, l := range rows {
		l.Form = cmp.Or(l.Form, Text)
		if l.Comments == nil {
			l.Comments = likeShell
		}
		if l.Program {
			l.Kind = Definition
		}
	}
	return rows
}

var extensions = sync.OnceValue(func() map[string]*Language {
	all := map[string]*Language{}
	for _, l := range table {
		for _, extension := range l.extensions {
			all["."+extension] = l
		}
	}
	return all
})

// byExtension returns the row for a file's extension, or nil.
func byExtension(file string) *Language { return extensions()[strings.ToLower(path.Ext(file))] }
