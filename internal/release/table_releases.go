package release

// releases is in order of age, with forks last.
var releases = []about{
	{name: "6.4", library: "2.0", known: Source, marker: "USE_GPU_IB"},
	{name: "7.0", library: "3.0"},
	{name: "7.1.0", library: "3.0"},
	{name: "7.1.1", library: "3.1"},
	{name: "7.2", library: "3.2"},
	{name: "7.12"},
	{name: "7.13", library: "3.4"},
	{name: "7.14", library: "3.5"},
	{name: "10.0", library: "3.6"},
	{name: "10.1", library: "3.7"},
	{name: "10.2", library: "3.8"},
	{name: "develop", title: "the development version", known: Manual},
	{
		name: "hygon", title: "Hygon's fork", known: Source, fork: true, root: "/opt/dtk",
		traces: compileLater(`/(opt|usr/local)/(dtk|hyhal)\b|\bshca_[0-9]+\b|\bdtk[-/]?2[0-9]\.?[0-9]{2}[0-9.]*`),
	},
}

// withoutLibrary holds the releases of ROCm, after the first with rocSHMEM, that have none.
var withoutLibrary = []string{"7.9", "7.10", "7.11"}

// traceNeedles are such that each match of a release's traces has one of them.
var traceNeedles = []string{"dtk", "hyhal", "shca_"}
