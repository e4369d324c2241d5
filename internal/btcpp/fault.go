package btcpp

import (
	"errors"
	"fmt"

	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Where the library would throw, a machine panics with a *shape.Fault.

func (t turn) fault(format string, args ...any) *shape.Fault {
	return &shape.Fault{Node: t.index, Reason: fmt.Sprintf(format, args...) + ", so BehaviorTree.CPP would throw here"}
}

func (t turn) throw(format string, args ...any) { panic(t.fault(format, args...)) }

// check throws if the blackboard has refused a write.
func (t turn) check(refusal error) {
	if refusal != nil {
		t.throw("cannot write: %v", refusal)
	}
}

func (t turn) throwUnreadable(nth int, why error) {
	p := &t.node.ports[nth]
	written := p.text
	if p.key != "" {
		written = "{" + p.key + "}"
	}
	fault := t.fault(`cannot read %s="%s": %v`, p.name, source.Brief(written), why)
	fault.Pos = p.pos
	if errors.Is(why, errNoEntry) || errors.Is(why, errEmptyEntry) {
		t.explainMissing(fault, p.key)
	}
	panic(fault)
}

func (t turn) throwScript(c *code, err *script.Error) {
	fault := t.fault("cannot run its %s: %v", c.attribute.name, err)
	fault.Pos = c.attribute.at(err.Offset)
	if c.isFromEntry {
		fault.Pos = c.attribute.pos
	}
	if err.Missing != "" {
		t.explainMissing(fault, err.Missing)
	}
	panic(fault)
}

// explainMissing adds why an entry has no value, or how to give it one.
func (t turn) explainMissing(fault *shape.Fault, key string) {
	slot, planned := t.layout.FirstSlot(t.node.place(key))
	if !planned {
		return
	}
	variable := t.variables[slot]
	if value, _ := t.host.Lookup(variable); value.WhyEmpty() != "" {
		fault.Reason += "\n" + variable + " is empty because " + value.WhyEmpty()
		return
	}
	fault.Missing = variable
	fault.Reason += "\nif your program sets it, give " + variable + " a first value under 'vars'"
}
