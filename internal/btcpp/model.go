package btcpp

// model is an entry of a <TreeNodesModel>.
type model struct {
	tag      string
	defaults map[string]*attribute // of a subtree's ports
	required []string              // its ports without one
}

func newModel(entry *element) *model {
	m := &model{tag: entry.tag}
	if m.tag != "SubTree" {
		return m
	}
	m.defaults = map[string]*attribute{}
	seen := map[string]bool{"": true}
	for _, port := range entry.children {
		name := port.value("name")
		switch fallback := port.attribute("default"); {
		case seen[name]:
		case fallback == nil:
			m.required = append(m.required, name)
		default:
			m.defaults[name] = &attribute{name, fallback.value, fallback.pos}
		}
		seen[name] = true
	}
	return m
}
