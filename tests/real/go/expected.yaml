# The mocks give every resource the id 42. A null is a key that must be missing.
digitalocean-lookups:
  answers:
    getApp: { specs: [{ services: [{ name: api, routes: [{ path: /api }] }] }] }
    getLoadBalancer: { healthchecks: [{ protocol: tcp, port: 22 }], stickySessions: [{ cookieName: crumb }] }
    getSshKey: { id: 7 }
  seen:
    exports: { api: /api, check: "tcp:22", cookie: crumb }
    resources: { Droplet web: { sshKeys: ["7"] } }
digitalocean-loops:
  seen:
    exports: { path: /cart }
    resources:
      App shop:
        spec:
          services:
            - routes: [{ path: /cart }]
            - routes: [{ path: /search }]
            - routes: [{ path: /admin }]
            - routes: null
            - routes: [{ path: /public }]
            - routes: null
digitalocean-manual-removed:
  manual: [19]
digitalocean-nested:
  seen:
    resources:
      App shop:
        $ignoreChanges: ["spec.services[0].routes[0].path"]
        spec: { services: [{ routes: [{ path: /api }] }], staticSites: [{ routes: [{ path: / }] }] }
digitalocean-optional-reads:
  seen:
    exports: { missing: null, public: false, all: [internal, routed, /api] }
    resources: { App shop: { spec: { services: [{ routes: null }, { routes: [{ path: /api }] }] } } }
linode-broken-ids:
  seen:
    resources:
      NodeBalancerConfig https: { nodebalancerId: 42 }
      Firewall edge: { linodes: [7, 42] }
linode-ids:
  answers: { getStackScript: { id: "4021" }, getDomain: { id: 31 } }
  seen:
    calls: { getStackScript: { id: "4021" }, getDomain: { id: 31, domain: "77" } }
    exports: { domain: "31" }
    resources: { NodeBalancerConfig https: { nodebalancerId: 42 }, Instance web: { stackscriptId: 4021 } }
linode-lookups:
  answers:
    getInstanceType:
      prices: [{ monthly: 10, hourly: 0.5 }]
      addons: [{ backups: [{ prices: [{ monthly: 2, hourly: 0.25 }] }] }]
    getInstanceNetworking:
      ipv6s: [{ slaac: { address: "fe80::2", prefix: 64 }, linkLocal: { gateway: "fe80::1" } }]
  seen:
    exports: { monthly: 12, address: "fe80::2", gateway: "fe80::1", hourly: 0.5, backups: 0.25, prefix: 64 }
linode-outputs:
  answers:
    Instance:
      specs: [{ disk: 50, memory: 2048, vcpus: 2 }]
      backups: [{ schedules: [{ day: Monday, window: W2 }] }]
  seen:
    exports: { disk: 50, memory: 2048, day: Monday, size: "2 cores, 2048 MB", window: W2, specs: { disk: 50 } }
tls-component:
  seen:
    exports: { issuer: Shop Internal, label: Shop Internal }
    resources:
      SelfSignedCert internal:
        { subjects: null, subject: { commonName: Shop Internal }, $ignoreChanges: [subject.commonName] }
tls-decoy-lookalikes:
  seen:
    resources: { "PrivateKey subjects[0].commonName": { $ignoreChanges: [subjects] } }
tls-helpers:
  seen:
    resources:
      CertRequest api: { subject: { commonName: api.shop.test }, $ignoreChanges: [subject] }
      CertRequest mail: { subject: { commonName: mail.shop.test } }
      CertRequest files: { subject: { commonName: files.shop.test } }
      CertRequest admin: { subject: { commonName: admin.shop.test } }
tls-inline:
  seen:
    resources:
      SelfSignedCert root:
        subject: { commonName: Shop Root, organization: Shop }
        $ignoreChanges: [allowedUses, subject.organization]
      CertRequest web: { subject: { commonName: web } }
      CertRequest nameless: { subject: null, subjects: null }
tls-manual-appended:
  manual: [21]
tls-manual-two-elements:
  manual: [15]
tls-reads:
  answers: { CertRequest: { certRequestPem: "pem " } }
  seen:
    exports: { name: web, shouted: WEB, names: [web], both: pem web, subjects: [{ commonName: web }] }
tls-struct-fields:
  seen:
    exports: { name: web, count: 0 }
    resources: { CertRequest web: { subject: { commonName: web } }, CertRequest bare: { subject: null } }
