package browsertest_test

import (
	"bufio"
	"context"
	"encoding/json"
	"net"
	"os/exec"
	"strings"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// firefox is a headless Firefox, driven by WebDriver BiDi.
type firefox struct {
	conn net.Conn
	tab  string
}

// bidiParams is those of the commands that are used here.
type bidiParams struct {
	Capabilities *struct{}   `json:"capabilities,omitempty"`
	Context      string      `json:"context,omitempty"`
	URL          string      `json:"url,omitempty"`
	Wait         string      `json:"wait,omitempty"`
	Expression   string      `json:"expression,omitempty"`
	Target       *bidiParams `json:"target,omitempty"`
	AwaitPromise bool        `json:"awaitPromise"`
}

type bidiResult struct {
	Contexts []bidiParams
	Result   struct{ Value string }
}

func startFirefox() *firefox {
	GinkgoHelper()
	cmd := exec.Command("firefox-esr", "--headless", "--offline", "--profile", GinkgoT().TempDir(),
		"--remote-debugging-port", "0")
	stderr, err := cmd.StderrPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(cmd.Start()).To(Succeed(), "this test needs firefox-esr on PATH")
	f := new(firefox)
	DeferCleanup(func() {
		if f.conn == nil {
			_ = cmd.Process.Kill()
		} else {
			f.call("browser.close", bidiParams{})
		}
		_ = cmd.Wait() // its exit status tells nothing of the page
	})
	address := ""
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	f.conn, _, _, err = ws.Dial(context.Background(), address+"/session")
	Expect(err).NotTo(HaveOccurred())
	Expect(f.conn.SetDeadline(time.Now().Add(2 * time.Minute))).To(Succeed())
	f.call("session.new", bidiParams{Capabilities: &struct{}{}})
	f.tab = f.call("browsingContext.getTree", bidiParams{}).Contexts[0].Context
	return f
}

// call has one command under way at a time, and has asked for no events, so the next message is its answer.
func (f *firefox) call(method string, params bidiParams) bidiResult {
	GinkgoHelper()
	request, err := json.Marshal(struct {
		ID     int        `json:"id"`
		Method string     `json:"method"`
		Params bidiParams `json:"params"`
	}{1, method, params})
	Expect(err).NotTo(HaveOccurred())
	Expect(wsutil.WriteClientText(f.conn, request)).To(Succeed())
	text, err := wsutil.ReadServerText(f.conn)
	Expect(err).NotTo(HaveOccurred())
	var answer struct {
		Type   string
		Result bidiResult
	}
	Expect(json.Unmarshal(text, &answer)).To(Succeed())
	Expect(answer.Type).To(Equal("success"), "%s", text)
	Expect(string(text)).NotTo(ContainSubstring("exceptionDetails"))
	return answer.Result
}

// run returns the JSON of an expression's value.
func (f *firefox) run(expression string) string {
	GinkgoHelper()
	params := bidiParams{Expression: "JSON.stringify((" + expression + "))", Target: &bidiParams{Context: f.tab}}
	return f.call("script.evaluate", params).Result.Value
}

var _ = It("keeps its place after a reload and Back in Firefox, which also restores controls by itself", func() {
	f := startFirefox()
	place := func() string { return f.run(placeScript) }
	address := writePage("test", "testdata/guards.scenario.yaml")
	f.call("browsingContext.navigate", bidiParams{Context: f.tab, URL: address, Wait: "complete"})
	first := place()
	f.run(`document.querySelector("#agent").value = "ada", document.querySelector("#agent").onchange()`)
	f.run(`document.querySelector("#back").click(), document.querySelector("#node-2").click()`)
	picked := place()
	Expect(picked).To(And(ContainSubstring(`"ada","19"`), ContainSubstring("hurt failed")))

	f.call("browsingContext.reload", bidiParams{Context: f.tab, Wait: "complete"})
	Expect(place()).To(Equal(picked))
	f.run("history.go(-2)")
	Eventually(place).Should(Equal(first))
	f.run("history.go(2)")
	Eventually(place).Should(Equal(picked))
})
