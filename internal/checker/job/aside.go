package job

// SetAside adds to Aside those of vars that neither it nor a launch has yet.
func (j *Job) SetAside(vars []Var) {
	type key struct {
		name string
		Value
	}
	have := map[key]bool{}
	add := func(v Var) (isNew bool) {
		values := v.Known()
		if len(values) == 0 || v.Unresolved != "" && !v.Checked {
			values = append([]Value{{Text: v.Tail, Pos: v.Pos}}, values...)
		}
		for _, value := range values {
			isNew = isNew || !have[key{v.Name, value}]
			have[key{v.Name, value}] = true
		}
		return isNew
	}
	for _, launch := range j.Launches {
		for _, v := range launch.Vars {
			add(v)
		}
	}
	for _, v := range j.Aside {
		add(v)
	}
	for _, v := range vars {
		if add(v) {
			j.Aside = append(j.Aside, v)
		}
	}
}
