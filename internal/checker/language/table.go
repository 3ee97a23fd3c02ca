package language

var (
	hash     = []string{"#"}
	slashes  = []string{"//"}
	starred  = [][2]string{{"/*", "*/"}}
	markup   = [][2]string{{"<!--", "-->"}}
	actions  = [][2]string{{"{{/*", "*/"}, {"{{- /*", "*/"}, {"{# ", "#}"}} // of Helm and Jinja
	tripled  = [][2]string{{`"""`, `"""`}, {"'''", "'''"}}
	backtick = [][2]string{{"`", "`"}}
)

// The rows that code refers to.
var (
	plain = Language{Name: "text", Form: Text, Syntax: Syntax{Comments: hash}, Open: true}
	notes = Language{Name: "notes", Form: Text, Syntax: Syntax{Comments: hash}, Open: true, extensions: []string{"txt"}}

	record = Language{
		Name: "log", Kind: Record, Form: Text, Syntax: Syntax{Comments: hash}, Open: true,
		extensions: []string{"out", "log", "err", "o", "e", "stdout", "stderr", "orig", "bak", "jsonl", "ndjson"},
	}
	shell = Language{
		Name: "shell", Kind: Definition, Form: Shell, Syntax: Syntax{Comments: hash},
		extensions: []string{
			"sh", "bash", "zsh", "ksh", "csh", "bats", "sbatch", "slurm", "pbs", "lsf",
			"bashrc", "zshrc", "profile", "bash_profile", "envrc",
		},
		aliases: []string{"dash", "ash", "tcsh", "console", "shell-session", "shellscript"},
	}
	yaml = Language{
		Name: "yaml", Kind: Definition, Form: YAML, Syntax: Syntax{Comments: hash, LongComments: actions},
		extensions: []string{"yaml", "yml"},
	}
	json = Language{
		Name: "json", Kind: Definition, Form: YAML, Syntax: Syntax{Comments: slashes, LongComments: starred},
		extensions: []string{"json"},
	}
	python = Language{
		Name: "python", Kind: Definition, Form: Python, Quoting: Required,
		Syntax: Syntax{Comments: hash, LongStrings: tripled},
		Library: Library{
			Getters:  []string{"getenv", "unsetenv", ".get", ".pop"},
			Setters:  []string{"environ", "environ.setdefault", "os.putenv"},
			Printers: []string{"print", "raise", "warnings.warn", "sys.exit", "stderr.write", "stdout.write"},
		},
		extensions: []string{"py"}, aliases: []string{"uv", "python3", "ipython"},
	}
	tcl = Language{Name: "tcl", Kind: Definition, Form: Text, Syntax: Syntax{Comments: hash}, extensions: []string{"tcl"}}

	markdown = Language{
		Name: "markdown", Kind: Document, Form: Text, Embeds: CodeBlocks, Syntax: Syntax{LongComments: markup},
		extensions: []string{"md", "markdown", "mdx", "qmd", "rst", "adoc"},
		names:      []string{"readme", "changelog", "changes", "news"},
	}
)

// table is in the order in which names are tried. An extension goes before any name.
var table = []*Language{
	&plain, &notes, &record, &shell, &yaml, &json, &python, &tcl, &markdown,
	{
		Name: "dotenv", Kind: Definition, Form: Dotenv, Syntax: Syntax{Comments: hash}, Open: true,
		extensions: []string{"env"}, names: []string{".env*"},
	},
	{
		Name: "make", Kind: Definition, Form: Text, Embeds: Recipes,
		Syntax:     Syntax{Comments: hash, LongStrings: [][2]string{{"define ", "endef"}}},
		extensions: []string{"mk"}, names: []string{"makefile*", "gnumakefile"}, aliases: []string{"makefile"},
	},
	{
		Name: "dockerfile", Kind: Definition, Form: Dockerfile, Syntax: Syntax{Comments: hash},
		extensions: []string{"dockerfile", "containerfile"}, names: []string{"dockerfile*", "containerfile*"},
		aliases: []string{"docker"},
	},
	{Name: "notebook", Kind: Notebook, Form: Text, Embeds: Cells, extensions: []string{"ipynb"}},
	{
		Name: "patch", Kind: Record, Form: Text, Syntax: Syntax{Comments: hash, LineComments: []string{"-", "+#", "+//"}},
		extensions: []string{"patch", "diff", "rej"},
	},
	{Name: "table", Form: Text, Syntax: Syntax{Comments: hash}, extensions: []string{"csv", "tsv", "txtar"}},
	{Name: "xml", Form: Text, Syntax: Syntax{LongComments: markup}, extensions: []string{"xml"}},
	{Name: "page", Kind: Record, Form: Text, Syntax: Syntax{LongComments: markup}, extensions: []string{"html", "htm", "tex"}},
	{
		Name: "jsonc", Form: Text, Syntax: Syntax{Comments: slashes, LongComments: starred},
		extensions: []string{"jsonc", "json5"},
	},
	{Name: "toml", Kind: Definition, Form: Text, Syntax: Syntax{Comments: hash}, extensions: []string{"toml"}},
	{
		Name: "ini", Kind: Definition, Form: Text, Quoting: Kept, Syntax: Syntax{Comments: hash, LineComments: []string{";"}},
		extensions: []string{"ini", "properties"},
	},
	{
		Name: "conf", Kind: Definition, Form: Text, Quoting: Kept, Syntax: Syntax{Comments: hash, LineComments: []string{";"}},
		extensions: []string{"conf", "cfg"}, Open: true,
	},
	{
		Name: "systemd", Kind: Definition, Form: Text, Syntax: Syntax{Comments: hash, LineComments: []string{";"}},
		extensions: []string{"service"},
	},
	{
		Name: "helm", Kind: Definition, Form: Text, Template: true, Syntax: Syntax{Comments: hash, LongComments: actions},
		extensions: []string{"tpl"},
	},
	{
		Name: "script", Kind: Definition, Form: Text, Syntax: Syntax{Comments: hash, LineComments: []string{"REM ", "rem ", "::"}},
		extensions: []string{"def", "fish", "ps1", "bat"}, names: []string{"justfile"},
	},
	{
		Name: "c", Kind: Definition, Form: Text, Quoting: Required,
		Syntax: Syntax{Comments: slashes, LongComments: starred, LongStrings: [][2]string{{`R"(`, `)"`}}},
		Library: Library{
			Getters: []string{"getenv", "secure_getenv", "unsetenv"},
			Setters: []string{"setenv"},
			Printers: []string{
				"printf", "fprintf(stderr", "fprintf(stdout", "puts", "perror", "cout", "cerr", "clog", "throw",
				"assert", "static_assert", "#error", "#warning",
			},
		},
		extensions: []string{"c", "h", "cc", "cpp", "cxx", "hpp", "hh", "inc", "hip", "cu", "cuh"}, aliases: []string{"c++", "cuda"},
	},
	{
		Name: "go", Kind: Definition, Form: Text, Quoting: Required,
		Syntax: Syntax{Comments: slashes, LongComments: starred, LongStrings: backtick},
		Library: Library{
			Getters: []string{"os.Getenv", "os.LookupEnv", "os.Unsetenv"},
			Setters: []string{"os.Setenv", "t.Setenv"},
			Printers: []string{
				"fmt.Print", "fmt.Printf", "fmt.Println", "fmt.Errorf", "errors.New", "panic",
				"log.Print", "log.Printf", "log.Println", "log.Fatal", "log.Fatalf", "t.Errorf", "t.Fatalf", "t.Skip",
			},
		},
		extensions: []string{"go"},
	},
	{
		Name: "rust", Kind: Definition, Form: Text, Quoting: Required, Syntax: Syntax{Comments: slashes, LongComments: starred},
		Library: Library{
			Getters:  []string{"env::var", "env::var_os", "env::remove_var"},
			Setters:  []string{"env::set_var"},
			Printers: []string{"print!", "println!", "eprintln!", "panic!"},
		},
		extensions: []string{"rs"},
	},
	{
		Name: "javascript", Kind: Definition, Form: Text, Quoting: Required,
		Syntax:     Syntax{BareKeys: true, Comments: slashes, LongComments: starred, LongStrings: backtick},
		Library:    Library{Printers: []string{"console.log", "console.warn", "console.error", "throw"}},
		extensions: []string{"js", "jsx", "mjs", "ts", "tsx"}, aliases: []string{"node", "typescript"},
	},
	{
		Name: "java", Kind: Definition, Form: Text, Quoting: Required,
		Syntax:     Syntax{Comments: slashes, LongComments: starred, LongStrings: tripled},
		Library:    Library{Getters: []string{"System.getenv"}, Printers: []string{"out.println", "err.println", "throw"}},
		extensions: []string{"java", "scala", "kt", "groovy", "gradle", "nf", "cs", "swift"}, names: []string{"jenkinsfile*"},
	},
	{
		Name: "hcl", Kind: Definition, Form: Text, Quoting: Required,
		Syntax:     Syntax{BareKeys: true, Comments: []string{"#", "//"}, LongComments: starred, LongStrings: tripled},
		extensions: []string{"tf", "hcl", "nomad", "cue", "jsonnet", "nix"},
	},
	{
		Name: "lua", Kind: Definition, Form: Text, Quoting: Required,
		Syntax: Syntax{
			Comments: []string{"--"}, LongComments: [][2]string{{"--[[", "]]"}, {"help([[", "]]"}},
			LongStrings: [][2]string{{"[[", "]]"}},
		},
		Library: Library{ // with Lmod's functions
			Getters:  []string{"os.getenv", "unsetenv"},
			Setters:  []string{"setenv", "pushenv"},
			Printers: []string{"print", "error", "help", "whatis", "LmodMessage", "LmodWarning", "LmodError"},
		},
		extensions: []string{"lua"},
	},
	{
		Name: "cmake", Kind: Definition, Form: Text, Quoting: Required, Syntax: Syntax{Comments: hash},
		Library:    Library{Printers: []string{"message", "option"}},
		extensions: []string{"cmake"}, names: []string{"cmakelists.txt"},
	},
	{
		Name: "program", Kind: Definition, Form: Text, Quoting: Required, Syntax: Syntax{Comments: hash, LongStrings: tripled},
		Library: Library{
			Getters:  []string{"getenv", "environ.get", "ENV.fetch", "ENV.delete"},
			Printers: []string{"raise", "die"},
		},
		extensions: []string{"pyi", "pyx", "bzl", "rb", "jl", "pl", "r"}, aliases: []string{"ruby", "perl", "julia"},
	},
}

// byExtension has each extension with its dot.
var byExtension = func() map[string]*Language {
	all := map[string]*Language{}
	for _, l := range table {
		for _, extension := range l.extensions {
			all["."+extension] = l
		}
	}
	return all
}()
