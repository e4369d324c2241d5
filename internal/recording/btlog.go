package recording

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var startTag = regexp.MustCompile(`<\w+`)

// BTLog writes a .btlog of a tree. Each burst is a time and some records, as in "10.5ms 1R 2S", where 1 is the root.
func BTLog(tree string, bursts ...string) []byte {
	uid := 0
	tree = startTag.ReplaceAllStringFunc(tree, func(tag string) string {
		uid++
		return fmt.Sprintf(`%s _uid="%d"`, tag, uid)
	})
	xml := `<root BTCPP_format="4"><BehaviorTree ID="Main" _fullpath="">` + tree + `</BehaviorTree></root>`
	log := binary.LittleEndian.AppendUint32([]byte("BTCPP4-FileLogger2\x01"), uint32(len(xml)))
	log = append(append(log, xml...), make([]byte, 8)...)
	for _, burst := range bursts {
		words := strings.Fields(burst)
		at, _ := time.ParseDuration(words[0])
		for i, word := range words[1:] {
			var letter byte
			_, _ = fmt.Sscanf(word, "%d%c", &uid, &letter)
			log = binary.LittleEndian.AppendUint64(log, uint64(at.Microseconds())+uint64(i)|uint64(uid)<<48)
			log = append(log, byte(strings.IndexByte("IRSF", letter)))
		}
	}
	return log
}
