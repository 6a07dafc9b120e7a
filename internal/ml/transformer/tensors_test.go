package transformer

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"
)

func encodeSafetensors(header string, data ...byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func TestReadTensorsConvertsAndSkipsTypes(t *testing.T) {
	actual, err := ReadTensors(encodeSafetensors(`{
		"__metadata__": {"format": "pt"},
		"single": {"dtype": "F32", "shape": [1, 1], "data_offsets": [0, 4]},
		"half": {"dtype": "F16", "shape": [2], "data_offsets": [4, 8]},
		"byte": {"dtype": "I8", "shape": [2], "data_offsets": [8, 10]},
		"position_ids": {"dtype": "I64", "shape": [1], "data_offsets": [10, 18]}}`,
		0, 0, 0xC0, 0x3F, 0, 0xC0, 1, 0, 0x80, 0x7F, 1, 0, 0, 0, 0, 0, 0, 0))
	expected := map[string]Tensor{
		"single": {[]int{1, 1}, []float32{1.5}},
		"half":   {[]int{2}, []float32{-2, 0x1p-24}},
		"byte":   {[]int{2}, []float32{-128, 127}},
	}
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("ReadTensors = %v, %v; expected %v", actual, err, expected)
	}
}

func TestReadTensorsRejectsInvalidFiles(t *testing.T) {
	for name, data := range map[string][]byte{
		"empty":            nil,
		"not safetensors":  []byte("<html>Not found</html>"),
		"invalid header":   encodeSafetensors(`{"a"`),
		"truncated data":   encodeSafetensors(`{"a": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}}`, 0, 0),
		"shape mismatch":   encodeSafetensors(`{"a": {"dtype": "I8", "shape": [3], "data_offsets": [0, 2]}}`, 0, 0),
		"unsupported type": encodeSafetensors(`{"a": {"dtype": "BF16", "shape": [1], "data_offsets": [0, 2]}}`, 0, 0),
	} {
		if _, err := ReadTensors(data); err == nil {
			t.Errorf("%s: expected an error", name)
		}
	}
}
