{{- if .Values.installCRDs }}
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: sheds.garden.example.com
  labels:
    {{- include "garden.labels" . | nindent 4 }}
spec:
  group: garden.example.com
  version: v1beta1
  names: {kind: Shed, plural: sheds}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            locked: {type: boolean}
{{- end }}
