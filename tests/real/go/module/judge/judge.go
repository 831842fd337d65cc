// Package judge runs a Pulumi program under the SDK's mocks and prints what it registered and exported.
package judge

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

type mocks struct {
	sync.Mutex
	// What the provider answers, by the last part of a resource's or function's token.
	answers   map[string]map[string]any
	Resources map[string]map[string]any `json:"resources"`
	Calls     map[string]any            `json:"calls"`
	Exports   map[string]any            `json:"exports"`
}

func short(token string) string {
	return token[strings.LastIndex(token, ":")+1:]
}

func (m *mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.Lock()
	defer m.Unlock()
	seen := args.Inputs.Mappable()
	seen["$ignoreChanges"] = slices.Sorted(slices.Values(args.RegisterRPC.GetIgnoreChanges()))
	seen["$protect"] = args.RegisterRPC.GetProtect()
	seen["$retain"] = args.RegisterRPC.GetRetainOnDelete()
	seen["$aliases"] = len(args.RegisterRPC.GetAliases()) + len(args.RegisterRPC.GetAliasURNs())
	m.Resources[short(args.TypeToken)+" "+args.Name] = seen
	state := args.Inputs.Copy()
	for key, value := range resource.NewPropertyMapFromMap(m.answers[short(args.TypeToken)]) {
		state[key] = value
	}
	return "42", state, nil
}

func (m *mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	m.Lock()
	defer m.Unlock()
	m.Calls[short(args.Token)] = args.Args.Mappable()
	return resource.NewPropertyMapFromMap(m.answers[short(args.Token)]), nil
}

// plain gives a struct the keys that it has on the wire.
func plain(value reflect.Value) any {
	switch value.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return plain(value.Elem())
	case reflect.Slice:
		items := []any{}
		for i := range value.Len() {
			items = append(items, plain(value.Index(i)))
		}
		return items
	case reflect.Struct:
		fields := map[string]any{}
		for i := range value.NumField() {
			if field := plain(value.Field(i)); field != nil {
				fields[value.Type().Field(i).Tag.Get("pulumi")] = field
			}
		}
		return fields
	}
	return value.Interface()
}

// Run stands in for pulumi.Run. With ANSWERS set it uses the mocks; without, the monitor that the environment names.
func Run(program pulumi.RunFunc) {
	answers, mocked := os.LookupEnv("ANSWERS")
	if !mocked {
		pulumi.Run(program)
		return
	}
	m := &mocks{Resources: map[string]map[string]any{}, Calls: map[string]any{}, Exports: map[string]any{}}
	if err := json.Unmarshal([]byte(answers), &m.answers); err != nil {
		log.Fatal(err)
	}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		if err := program(ctx); err != nil {
			return err
		}
		for name, value := range ctx.GetCurrentExportMap() {
			result, err := internals.UnsafeAwaitOutput(context.Background(), pulumi.ToOutput(value))
			if err != nil {
				return err
			}
			m.Exports[name] = plain(reflect.ValueOf(result.Value))
		}
		return nil
	}, pulumi.WithMocks("shop", "test", m))
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(m)
	}
	if err != nil {
		log.Fatal(err)
	}
}
