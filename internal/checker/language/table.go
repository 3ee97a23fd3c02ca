package language

import (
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
	hash    = words{"#"}
	slashes = words{"//"}
	starred = pairs{{"/*", "*/"}}
	actions = pairs{{"{{/*", "*/"}, {"{{- /*", "*/"}, {"{# ", "#}"}} // of Helm and Jinja
	tripled = pairs{{`"""`, `"""`}, {"'''", "'''"}}
	ticks   = pairs{{"`", "`"}}

	likeShell  = Syntax{Comments: hash}
	likeINI    = Syntax{Comments: hash, LineComments: words{";"}}
	likePython = Syntax{Comments: hash, LongStrings: tripled}
	likeC      = Syntax{Comments: slashes, LongComments: starred, LongStrings: pairs{{`R"(`, `)"`}}}
	likeXML    = Syntax{LongComments: pairs{{"<!--", "-->"}}}
)

// The rows that code refers to.
var (
	plain  = Language{Name: "text", Form: Text, Syntax: likeShell, Open: true}
	record = Language{
		Name: "log", Kind: Record, Form: Text, Syntax: likeShell, Open: true,
		extensions: words{
			"out", "log", "err", "o", "e", "stdout", "stderr", "jsonl", "ndjson", "orig", "bak", "backup", "old", "golden",
		},
	}
	shell = Language{
		Name: "shell", Kind: Definition, Form: Shell, Syntax: likeShell,
		extensions: words{
			"sh", "bash", "zsh", "ksh", "csh", "bats", "sbatch", "slurm", "pbs", "lsf",
			"bashrc", "zshrc", "profile", "bash_profile", "envrc",
		},
		aliases: words{"dash", "ash", "tcsh", "shellscript"},
	}
	yaml = Language{
		Name: "yaml", Kind: Definition, Form: YAML, extensions: words{"yaml", "yml"},
		Syntax: Syntax{Comments: words{"#", lastApplied + ": |\n", lastApplied + ": |\r\n"}, LongComments: actions},
	}
	json = Language{
		Name: "json", Kind: Definition, Form: YAML, extensions: words{"json"},
		Syntax: Syntax{Comments: words{"//", `"` + lastApplied}, LongComments: starred},
	}
	python = Language{
		Name: "python", Kind: Definition, Form: Python, Quoting: Required, Syntax: likePython,
		Getters: words{"getenv", "get", "pop", "delenv"}, Setters: words{"os.environ[", "os.environ.setdefault("},
		Printers:   words{"print(", "raise ", "warnings.warn(", "sys.exit(", "sys.stderr.write(", "sys.stdout.write("},
		extensions: words{"py"}, aliases: words{"uv", "python3", "ipython"},
	}
)

// table is in the order in which names are tried. An extension goes before any name.
var table = append([]*Language{
	&plain, &record, &shell, &yaml, &json, &python,
	{Name: "notes", Form: Text, Syntax: likeShell, Open: true, extensions: words{"txt"}},
	{
		Name: "markdown", Kind: Document, Form: Text, Embeds: CodeBlocks, Syntax: likeXML,
		extensions: words{"md", "markdown", "mdx", "qmd", "rst", "adoc"},
		names:      words{"readme", "changelog", "changes", "news"},
	},
	{Name: "notebook", Kind: Notebook, Form: Text, Embeds: Cells, extensions: words{"ipynb"}},
	{Kind: Definition, Form: Dotenv, Syntax: likeShell, Open: true, extensions: words{"env", "dotenv"}, names: words{".env*"}},
	{
		Name: "makefile", Kind: Definition, Form: Text, Embeds: Recipes, extensions: words{"mk"}, aliases: words{"make"},
		Syntax: Syntax{Comments: hash, LongStrings: pairs{{"define ", "endef"}}}, names: words{"makefile*", "gnumakefile"},
	},
	{
		Name: "docker", Kind: Definition, Form: Dockerfile, Syntax: likeShell,
		extensions: words{"dockerfile", "containerfile"}, names: words{"dockerfile*", "containerfile*"},
	},
	{
		Name: "patch", Kind: Record, Form: Text, extensions: words{"patch", "diff", "rej"},
		Syntax: Syntax{Comments: hash, LineComments: words{"-", "+#", "+//"}},
	},
	{Name: "page", Kind: Record, Form: Text, Syntax: likeXML, extensions: words{"html", "htm", "tex"}},
	{Name: "xml", Form: Text, Syntax: likeXML, extensions: words{"xml"}},
	{Name: "table", Form: Text, Syntax: likeShell, extensions: words{"csv", "tsv", "txtar"}},
	{Name: "jsonc", Form: Text, Syntax: likeC, extensions: words{"jsonc", "json5"}},
	{Kind: Definition, Form: Text, Syntax: likeShell, extensions: words{"toml", "tcl"}},
	{Kind: Definition, Form: Text, Syntax: likeINI, extensions: words{"service"}},
	{Kind: Definition, Form: Text, Syntax: likeINI, Quoting: Kept, extensions: words{"ini", "properties"}},
	{Kind: Definition, Form: Text, Syntax: likeINI, Quoting: Kept, extensions: words{"conf", "cfg"}, Open: true},
	{Name: "helm", Kind: Definition, Form: Text, Syntax: yaml.Syntax, extensions: words{"tpl"}},
	{
		Kind: Definition, Form: Text, Syntax: Syntax{Comments: hash, LineComments: words{"REM ", "rem ", "::"}},
		extensions: words{"def", "fish", "ps1", "bat"}, names: words{"justfile", "procfile"},
	},
}, programs(
	&Language{
		extensions: words{"c", "h", "cc", "cpp", "cxx", "hpp", "hh", "inc", "hip", "cu", "cuh"},
		aliases:    words{"c++", "cuda"}, Syntax: likeC, Setters: words{"setenv("},
		Printers: words{
			"printf(", "fprintf(stderr", "fprintf(stdout", "puts(", "perror(", "assert(", "static_assert(",
			"std::cout ", "std::cerr ", "cout ", "cerr ", "throw ", "#error ", "#warning ",
		},
	},
	&Language{
		extensions: words{"go"}, Syntax: Syntax{Comments: slashes, LongComments: starred, LongStrings: ticks},
		Setters:  words{"os.Setenv(", "t.Setenv("},
		Printers: words{"fmt.Print", "fmt.Errorf(", "errors.New(", "panic(", "log.Print", "log.Fatal", "t.Error", "t.Fatal"},
	},
	&Language{
		extensions: words{"rs"}, aliases: words{"rust"}, Syntax: likeC, Setters: words{"std::env::set_var("},
		Printers: words{"print!(", "println!(", "eprintln!(", "panic!("},
	},
	&Language{
		extensions: words{"js", "jsx", "mjs", "ts", "tsx"}, aliases: words{"node", "javascript", "typescript"},
		Syntax:   Syntax{BareKeys: true, Comments: slashes, LongComments: starred, LongStrings: ticks},
		Printers: words{"console.log(", "console.warn(", "console.error(", "throw "},
	},
	&Language{
		extensions: words{"java", "scala", "kt", "groovy", "gradle", "nf", "cs", "swift"}, names: words{"jenkinsfile*"},
		Syntax:   Syntax{Comments: slashes, LongComments: starred, LongStrings: tripled},
		Printers: words{"System.out.println(", "System.err.println(", "throw "},
	},
	&Language{
		extensions: words{"tf", "hcl", "nomad", "cue", "jsonnet", "nix"},
		Syntax:     Syntax{BareKeys: true, Comments: words{"#", "//"}, LongComments: starred, LongStrings: tripled},
	},
	&Language{ // with Lmod's functions
		extensions: words{"lua"}, Setters: words{"setenv(", "pushenv("},
		Syntax:   Syntax{Comments: words{"--"}, LongComments: pairs{{"--[[", "]]"}}, LongStrings: pairs{{"[[", "]]"}}},
		Printers: words{"print(", "error(", "help(", "whatis(", "LmodMessage(", "LmodWarning(", "LmodError("},
	},
	&Language{
		extensions: words{"cmake"}, names: words{"cmakelists.txt"}, Syntax: likeShell, Printers: words{"message(", "option("},
	},
	&Language{
		extensions: words{"pyi", "pyx", "bzl", "rb", "jl", "pl", "r"}, aliases: words{"ruby", "perl", "julia"},
		Syntax: likePython, Getters: words{"getenv", "get", "fetch"}, Printers: words{"raise ", "die "},
	},
)...)

// programs completes the rows of the programming languages that have no reader.
func programs(rows ...*Language) []*Language {
	for _, l := range rows {
		l.Kind, l.Form, l.Quoting = Definition, Text, Required
	}
	return rows
}

var extensions = sync.OnceValue(func() map[string]*Language {
	all := map[string]*Language{}
	for _, l := range table {
		for _, extension := range l.extensions {
			all[extension] = l
		}
	}
	return all
})

// byExtension returns the row for a file's extension, or nil.
func byExtension(file string) *Language {
	return extensions()[strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))]
}
