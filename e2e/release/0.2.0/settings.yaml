version: 1
poolLabels: [team]
skip: [removed-api]
waivers:
  - rule: os-eol
    cluster: blocked.txt.gz
    subject: Ubuntu 20.04
    selector: team=legacy
    reason: Extended support contract
    until: 2027-06-30
  - rule: drain-blocked
    reason: The database is moved by hand
clusters:
  - { context: blocked.txt.gz, alias: shop, tags: { env: prod }, extendedSupport: true }
addons:
  - name: main
    title: The shop
    images: [example.com/shop]
    releases: [{ version: "2.10", min: "1.30", max: "1.34", until: 2027-03-31 }]
