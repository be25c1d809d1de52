"""The formats that are looked for round long words that mix letters with digits, or capitals with small letters.

Only a change with such a word loads them, so a mark may be short or common. A token needs 20 characters in a row that
are letters, digits or `_-+/%`. A length is a range where the provider promises none.
"""

TABLE = """\
# Models and agents
sess- | <alnum 40> | OpenAI session key | plain
sk-None- sk-service- | <base64url 40-300> | OpenAI legacy account key
ek_ | <hex 32> | OpenAI Realtime client secret
sk- | <hex 32> | DeepSeek or DashScope key
sk-kimi- | <alnum 48-80> | Kimi Code key
sk-api- sk-cp- | <base64url 100-140> | MiniMax key
sk-sp- | <hex 32> | Alibaba Cloud coding plan key
sk_ | <hex 48> | ElevenLabs key
sk_car_ | <base64url 20-32> | Cartesia key
sk_V2_hgu_ | <word 40-70> | HeyGen key
fw_ | <alnum 22-24> | Fireworks AI key
fc- | <hex 32> | Firecrawl key
pa- | <base64url 43> | Voyage AI key
esecret_ | <lowercase 26> | Anyscale key
crsr_ | <hex 64> | Cursor key
key_ | <hex 64> | Cursor admin key | plain
key_ | <hex 128> | Runway key | plain
key_ | <hex 28> | Retell AI key | plain
sk-helicone- | <base64url 31-40> | Helicone key
pckey_ | <word 40-120> | Pinecone labelled key
apk_user_ | <base64 80-200> | Devin personal key
apk_b3Jn | <base64 60-200> | Devin service key
cog_ | <lowercase 52> | Devin service user token
bb_live_ bb_test_ | <base64url 27> | Browserbase key
bu_ | <base64url 43> | Browser Use key
dtn_ | <hex 64> | Daytona key
m0- | <alnum 40> | Mem0 key
z_1dWlk | <dotted 100-300> | Zep key
ctx7sk- | <uuid> | Context7 key
BSA | <base64url 28> | Brave Search key
ck- | <base58 43-44> | Chroma key
nk- | <base64url 43> | Nomic key
up_ | <alnum 29> | Upstage key
flp_ | <alnum 44-48> | FriendliAI token
cpk_ | <hex 32>.<hex 32>.<alnum 32> | Chutes key
rc_ | <hex 64> | Featherless key
luma- | <uuid>-<uuid> | Luma key
tml- | <base64url 60-90> | Tinker key
KGAT_ | <hex 32> | Kaggle token
zut_ zqt_ zwt_ | <base64url 38-50> | Vectara key
LLM| | <digits 15-17>|<base64url 27> | Meta Llama key
hl_sk_ | <hex 48> | Humanloop key
pl_ | <hex 32> | PromptLayer key
sk-lw- | <alnum 48> | LangWatch key
pylf_v1_us_ pylf_v1_eu_ | <alnum 44> | Logfire token
app- dataset- | <alnum 24> | Dify key | plain
ragflow- | <base64url 32-43> | RAGFlow key
fastgpt- | <alnum 40-70> | FastGPT key
pat_ sat_ | <alnum 64> | Coze token | plain
ms- | <uuid> | ModelScope token
bce-v3/ALTAK- | <alnum 21>/<hex 40> | Baidu Qianfan key
tpuf_ | <alnum 32> | turbopuffer key
tlk_ | <uppercase 28> | TwelveLabs key
opk_ | <hex 42> | OpenPipe key
sgamp_user_ | <uppercase 26>_<hex 64> | Amp token
slk_ sgd_ | <hex 64> | Sourcegraph Cody gateway token
VF.DM. VF.WS. | <hex 24>.<alnum 16> | Voiceflow key
msy_ | <alnum 36> | Meshy key
sk-let- | <base64 80-140> | Letta key
hf_oauth_ | <dotted 30-1000> | Hugging Face OAuth token
ls__ | <hex 32> | LangSmith legacy key
apify_ui_ apify_proxy_ | <alnum 36> | Apify session token or proxy password
scp-live- scp-test- | <hex 32> | Scrapfly key
# Clouds and hosting
IQoJb3JpZ2luX2Vj FwoGZXIvYXdz FQoGZXIvYXdz | <base64 100-4096> | AWS session token
da2- | <lowercase 26> | AWS AppSync key
amzn.mws. | <uuid> | Amazon Marketplace token
amzn1.oa2-cs.v1. | <hex 64> | Login with Amazon client secret
Atzr| Atza| | <base64url 100-2048> | Login with Amazon token
AzFu | <base64url 44>*<base64url 6>== | Azure Functions key
AzSe | <alnum 42>*<alnum 6> | Azure AI Search key
AzCa | <alnum 33>*<alnum 6>= | Azure Cache for Redis key
+ARm | <base64 33>*<base64 6>= | Azure Relay key
+AEh | <base64 33>*<base64 6>= | Azure Event Hubs key
+ASb | <base64 33>*<base64 6>= | Azure Service Bus key
AIoT | <base64 33>*<base64 6>= | Azure IoT key
AZEG | <base64 33>*<base64 6>= | Azure Event Grid key
+ASt | <base64 76>*<base64 6>== | Azure Storage account key
ACDb | <base64 76>*<base64 6>== | Azure Cosmos DB key
+ABa | <base64 76>*<base64 6>== | Azure Batch key
+AMC | <base64 76>*<base64 6>== | Azure Machine Learning key
APIM | <base64 76>*<base64 6>== | Azure API Management key
+ACR | <base64 42>*<base64 6> | Azure Container Registry key
&sig= | <escaped 43-90>%3D | Azure shared access signature
&sv=1.0&sig= | <base64url 43> | Azure Logic Apps trigger
1//0 | <base64url 40-200> | Google OAuth refresh token
4/0A | <base64url 60-80> | Google OAuth authorization code
GOOG1E | <uppercase 55> | Google Cloud Storage HMAC key
STS. | <alnum 20-29> | Alibaba Cloud temporary access key
AKLT | <base64url 40-46> | Volcengine access key
JDC_ | <uppercase 28> | JD Cloud access key
t1.9eu | <base64url 60-300>.<base64url 86> | Yandex Cloud IAM token
y0_ | <base64url 55-58> | Yandex OAuth token
YCM YCN YCO YCP | <base64url 37> | Yandex Cloud static secret key
SCW | <uppercase 17> | Scaleway access key
EXO | <hex 24> | Exoscale key
DO00 DO80 | <uppercase 16> | DigitalOcean Spaces key
K001 K002 K003 K004 K005 | <base64 27> | Backblaze application key
akab- | <lowercase 16>-<lowercase 16> | Akamai EdgeGrid token
cfk_ | <alnum 40><hex 8> | Cloudflare global key
eyJhIjoi | <base64 140-300> | Cloudflare Tunnel token
0x4AAAAAA | <base64url 26> | Cloudflare Turnstile secret
ucat_ | <uppercase 26> | UpCloud token
vercel_blob_rw_ | <alnum 16>_<alnum 30> | Vercel Blob token
/integrations/deploy/prj_ | <alnum 28>/<alnum 10> | Vercel deploy hook
nfc_ nfo_ nfu_ nfb_ | <alnum 36> | Netlify CLI, OAuth or build token
netlify.com/build_hooks/ | <hex 24> | Netlify build hook
render.com/deploy/srv- | <lowercase 20>?key=<base64url 11> | Render deploy hook
/deploy_hooks/ | <uuid> | Cloudflare Pages deploy hook
ddo_ | <alnum 36> | Deno Deploy organisation token
ddw_ | <alnum 36> | Deno Deploy web token
salad_cloud_ | <alnum 1-7>_<alnum 20-235> | SaladCloud key
BBFF- BBUS- | <alnum 30> | Ubidots token
vtwn_ | <alnum 26-32> | Val Town token
tsec_ | <either64 70> | Tigris secret key
vntg_tkn_ | <hex 40> | Vantage token
::server: ::node: | K10<hex 64>*<dotted 16-128> | K3s token
kubeconfig-u- kubeconfig-user- | <lowercase 10-16>:<lowercase 54> | Rancher kubeconfig token
token- | <lowercase 5>:<lowercase 54> | Rancher token | plain
ptr_ | <base64 43>= | Portainer token | plain
SWMKEY-1- | <base64 43> | Docker Swarm unlock key
hskey-auth- hskey-api- | <base64url 12>-<base64url 64> | Headscale key
nbp_ | <alnum 36> | NetBird token
tskey- | <alnum 10-16>-<alnum 20-40> | Tailscale legacy key
cloudinary:// | <digits 15>:<base64url 27> | Cloudinary URL
private_ | <base64 27>= | ImageKit private key | plain
# Databases and data platforms
AstraCS: | <alnum 24>:<hex 64> | DataStax Astra token
4b1d | <alnum 38> | ClickHouse Cloud key
essu_ | <either64 60-300> | Elastic Cloud key
AAEAAWVsYXN0aWM | <base64 40-200> | Elasticsearch service token
xau_ | <alnum 32-36> | Xata key
fnA | <base64url 37> | Fauna secret
cflt | <base64 60> | Confluent secret
dose | <hex 32> | Databricks OAuth secret
dbtc_ dbtu_ | <base64url 40-60> | dbt Cloud token
p.eyJ1Ijo | <base64url 60-300>.<base64url 43> | Tinybird token
apiv3_ | <base64url 80-90> | InfluxDB 3 token
sbp_oauth_ sbp_v0_ | <hex 40> | Supabase OAuth or scoped token
sba_ | <hex 40> | Supabase OAuth app secret
|eyJ2MiI6 | <base64 40-200> | Convex deploy key
cbkey_ | <word 30-60> | Crunchy Bridge key
mb_ | <base64 43>= | Metabase key
hxtp_ hxtw_ | <hex 96> | Hex notebook token
dhat.v1. | <dotted 40-200> | DoltHub token
nbt_ | <alnum 12>.<alnum 40> | NetBox token
nc_pat_ | <base64url 40> | NocoDB token
standard_ | <hex 256> | Appwrite key | plain
sk_live_ | <base64url 70-74> | Uploadthing or Liveblocks key
SUA SAA SOA | <base32 55> | NATS seed | nkey required
# Source, builds and packages
glwt- | <base64url 20-300> | GitLab workspace token
glrtr- | <dotted 20-300> | GitLab registered runner token
_gitlab_session= | <lowercase 32> | GitLab session cookie
gta_ gto_ | <lowercase 52> | Gitea OAuth secret
ATOA | <base64url 60-1000> | Atlassian OAuth secret or code
bkaj_ | <dotted 75-1000> | Buildkite job token
bkpt_ | <dotted 75-1000> | Buildkite registry token
cio | <alnum 32> | Cargo registry token
cio_tp_ | <alnum 32> | Cargo trusted publishing token
packagist_ort_ packagist_out_ packagist_uut_ packagist_cut_ | <hex 68> | Private Packagist token | packagist
packagist_acs_ | <hex 64-96> | Private Packagist API secret
jsrp_ jsrw_ jsrd_ | <alnum 35-42> | JSR token
ovsxat_ ovsxp_ | <uuid> | Open VSX token
tss_ | <alnum 36> | Thunderstore token
mrp_ mra_ mro_ | <alnum 60> | Modrinth token
pfx_ pfx- | <alnum 36> | prefix.dev token
depot_org_ depot_project_ | <hex 64> | Depot token
chpt_ | <lowercase 15> | Chromatic project token
bitpat_ bitwat_ | <base64url 80-100> | Bitrise token
tr_dev_ tr_prod_ tr_stg_ | <alnum 20-24> | Trigger.dev secret key
tr_pat_ | <lowercase 40> | Trigger.dev personal token
signkey-prod- signkey-test- signkey-branch- | <hex 64> | Inngest signing key
pcu_ pcs_ | <alnum 36> | Prefect Cloud 1 key
service: | <base64url 3-64>:<base64url 22> | Apollo graph key | plain
user:gh. user:po. | <hexdash 8-36>:<base64url 22> | Apollo personal key
sqco_ | <alnum 59> | SonarQube Cloud organisation token
qltcp_ qltcw_ | <alnum 16-24> | Qlty coverage token
dsp_ | <hex 36> | DeepSource token
waka_ | <uuid> | WakaTime key
waka_tok_ waka_sec_ | <alnum 60-90> | WakaTime OAuth secret
ion_ | <alnum 42> | Ionic token
PMAT- | <uppercase 26> | Postman collection key
gb_api_ | <alnum 40> | GitBook token
mint_ | <base58 22-26> | Mintlify key | plain
ol_api_ | <alnum 38> | Outline key
wlu_ wlp_ | <alnum 36> | Weblate token
tgpak_ tgpat_ | <lowercase 40-70> | Tolgee key
perm: perm- | <padded 4-64>.<padded 4-64>.<alnum 28-32> | YouTrack or Hub token | plain
# Feature flags, monitoring and analytics
api- | <uuid> | LaunchDarkly access token | plain
sdk- | <uuid> | LaunchDarkly SDK key | plain
dvc_server_ | <base64url 36-50> | DevCycle server key
configcat-sdk-1/ | <base64url 22>/<base64url 22> | ConfigCat SDK key
:development. :production. | <base64url 0-40>*<hex 56> | Unleash token
secret- console- | <alnum 42-43> | Statsig secret key | plain
secret_admin_ secret_user_ secret_readonly_ | <alnum 38-44> | GrowthBook key
phs_ | <alnum 43-48> | PostHog feature flag secret
pha_ phr_ | <alnum 43-48> | PostHog OAuth token
sntrya_ sntryi_ | <hex 64> | Sentry application or integration token
NRAA- | <hex 27> | New Relic admin key
NRRA- | <hex 42> | New Relic REST key
NRAL | <hex 36>* | New Relic licence key
NRSP- | <alnum 33-35> | New Relic private location key
dt0s01. dt0s02. dt0s08. dt0s16. | <uppercase 8-24>.<uppercase 64> | Dynatrace platform token or OAuth secret
ddpat_ ddsat_ | <word 40-100> | Datadog access token
ddapp_ | <alnum 34> | Datadog application key
hcaik_ hcbik_ hcxik_ | <lowercase 58> | Honeycomb ingest key
hcamk_ hcxmk_ | <lowercase 26>:<lowercase 32> | Honeycomb management key
xaat- xapt- | <uuid> | Axiom token
cxtp_ cxup_ | <alnum 30> | Coralogix key
hbp_ | <alnum 36> | Honeybadger project key
pdus+_ | <base64url 40-80> | PagerDuty OAuth token
fhb- | <hex 32> | FireHydrant token
inc_ | <hex 64> | incident.io key | plain
hc-ping.com/ | <uuid> | Healthchecks ping URL
/receiver/v1/http/ | <base64url 100-200> | Sumo Logic collector URL
# Security and identity
dp.said. | <alnum 40-44> | Doppler identity token
AGE-SECRET-KEY-PQ-1 | <uppercase 58> | age post-quantum secret key
A3- | <uppercase 6>-<dashed 11-12>-<uppercase 5>-<uppercase 5>-<uppercase 5> | 1Password secret key
pss_service: pss_user: | v<digits 1>:<hex 64>:<hex 64>:<hex 64>:<hex 64> | Phase token
vlt_ | <hex 64> | dotenv-vault token
dotenv://:key_ | <hex 64> | dotenv-vault key
ory_pat_ ory_wak_ ory_apikey_ | <alnum 32> | Ory key
ory_at_ ory_rt_ ory_ac_ | <base64url 43>.<base64url 43> | Ory OAuth token
ory_st_ | <alnum 32> | Ory session token
secret-live- secret-test- | <base64url 35>= | Stytch secret
unkey_ | <alnum 22-44> | Unkey root key
ajkey_ | <lowercase 26> | Arcjet key
pts_ | <lowercase 32> | Pangea service token
snyk_uat. snyk_sat. | <dotted 60-1000> | Snyk token
endr+ | <base64url 16> | Endor Labs key
AIK_SECRET_ | <alnum 64> | Aikido client secret
AIK_CI_ AIK_RUNTIME_ | <word 20-100> | Aikido CI or runtime token
sktsec_ | <base64url 44>_api | Socket token
hawk. | <base64url 20>.<base64url 20> | StackHawk key
odt_ | <word 32-41> | Dependency-Track key
NF- | <alnum 32> | Nightfall key
ES_ | <hex 32> | hCaptcha secret
persona_production_ persona_sandbox_ | <base64url 32-40> | Persona key
api_live. api_sandbox. api_live_us. api_live_ca. | <base64url 11>.<base64url 32> | Onfido token
k4.secret. k4.local. k3.local. k2.local. | <base64url 43-86> | PASETO key
nsec1 | <lowercase 58> | Nostr secret key | bech32 required
xprv yprv zprv tprv | <base58 107> | Bitcoin extended private key | base58 required
edsk | <base58 50-94> | Tezos secret key | base58 required
suiprivkey1 | <lowercase 59> | Sui private key | bech32 required
ed25519-priv-0x | <hex 64> | Aptos private key
PVT_K1_ | <base58 48-51> | Antelope private key
APrivateKey1 | <base58 47> | Aleo private key
302e020100300506032b657004220420 | <hex 64> | Ed25519 private key in hex
MC4CAQAwBQYDK2VwBCIEI | <base64 43> | Ed25519 private key in base64
PRIVATE+KEY+ | <dotted 3-100>+<hex 8>+<base64 44> | Go checksum database signing key
# Payments and commerce
sk_org_live_ sk_org_ | <alnum 40-247> | Stripe organisation key
ek_live_ | <word 40-247> | Stripe ephemeral key
EAAA | <base64url 60> | Square access token
sq0csb- sq0atb- | <base64url 22-43> | Square sandbox secret
access_token$sandbox$ | <lowercase 16>$<hex 32> | Braintree sandbox token
A21AA | <base64url 80-100> | PayPal access token
AQE | <base64 100-200>=-<base64 43>=-<visible 16-20> | Adyen key
access-production- access-development- access-sandbox- | <uuid> | Plaid access token
processor-production- processor-sandbox- | <uuid> | Plaid processor token
rzp_live_ | <alnum 14> | Razorpay key
live_ | <alnum 30> | Mollie key | plain
live_ | <base64url 40> | GoCardless token | plain
live_ | <hex 35> | Lob key | plain
sk_sbox_ | <lowercase 26-27> | Checkout.com sandbox key
pdl_sdbx_apikey_ | <lowercase 26>_<alnum 22>_<alnum 3> | Paddle sandbox key
pdl_ntfset_ | <lowercase 26>_<base64 32> | Paddle webhook secret
polar_oat_ polar_pat_ polar_at_ polar_rt_ polar_cs_ | <word 43-46> | Polar token
APP_USR- | <digits 10-19>-<digits 6>-<hex 32>-<digits 6-12> | Mercado Pago token
$aact_ | <padded 40-250> | Asaas key
ak_live_ | <alnum 30> | Pagar.me key
xnd_production_ xnd_development_ | <alnum 50-70> | Xendit key
Mid-server- | <base64url 24> | Midtrans server key
skey_ skey_test_ | <lowercase 19> | Omise secret key
cfsk_ma_prod_ cfsk_ma_test_ | <hex 32>_<hex 8> | Cashfree secret
live_sk_ live_gsk_ | <alnum 28> | Toss Payments secret key
FLWSECK_TEST FLWSECK_TEST- | <hex 12> | Flutterwave encryption key
mercury_production_ | <word 40-70>_yrucrem | Mercury token
ramp_sec_ | <alnum 48> | Ramp client secret
bxt_ | <alnum 36> | Brex token
oa_prod_ | <base64url 43> | Revolut Business token
klarna_live_api_ klarna_test_api_ | <base64 60-400> | Klarna key
LIVE_API_KEY: TEST_API_KEY: | <hex 32>:<hex 32> | Circle key
creem_ | <alnum 20-24> | Creem key
shptka_ | <hex 32> | Shopify theme token
shpua_ shprt_ | <hex 32> | Shopify online or refresh token
atkn_ | <hex 64> | Shopify CLI token
cs_ | <hex 40> | WooCommerce consumer secret
PRD- | <hex 12>-<hex 4>-<hex 4>-<hex 4>-<hex 4> | eBay client secret
v^1.1#i^1# | <visible 16>t^<base64 60-4096> | eBay user token
flb_live_ | <alnum 20> | Fleetbase key
asat_ | <hex 32> | AfterShip key
rh-api- | <uuid> | Robinhood key
shltm_ | <base64url 40> | Flexport token
db- | <alnum 29> | Databento key
alcht_ | <alnum 30> | Alchemy token
alchemy.com/v2/ | <base64url 21-32> | Alchemy endpoint
infura.io/v3/ | <hex 32> | Infura endpoint
quiknode.pro/ | <hex 40> | QuickNode endpoint
CG- | <alnum 24> | CoinGecko key
cqt_ | <alnum 28> | Covalent key
# Messages and mail
xoxd- | <escaped 80-400> | Slack session cookie
xwfp- | <base64url 40-120> | Slack workflow token
hooks.slack.com/workflows/ | <uppercase 9-13>/<uppercase 9-13>/<digits 15-20>/<alnum 24> | Slack workflow webhook
hooks.slack.com/triggers/ | <uppercase 9-13>/<digits 10-16>/<hex 32> | Slack trigger webhook
/messages?key= | <base64url 39>&token=<escaped 40-60> | Google Chat webhook
/open-apis/bot/v2/hook/ | <uuid> | Lark webhook
/robot/send?access_token= | <hex 64> | DingTalk webhook
/webhook/send?key= | <uuid> | WeCom webhook
hooks.zapier.com/hooks/catch/ | <digits 5-9>/<lowercase 6-8> | Zapier webhook
.make.com/ | <lowercase 32> | Make webhook
/with/key/ | <base64url 22-43> | IFTTT webhook
.tines.com/webhook/ | <hex 32>/<hex 32> | Tines webhook
syt_ | <base64url 2-100>_<alnum 20>_<alnum 6> | Matrix Synapse token
mat_ mct_ mar_ | <alnum 30>_<alnum 6> | Matrix Authentication Service token | plain
_PF84_ | <alnum 60-70>*<uuid> | Webex token
vk1.a. | <base64url 150-300> | VK token
IGQVJ IGQWR IGAA | <base64url 100-400> | Instagram token
EAAB EAAD EAAE EAAF EAAH EAAI EAAJ EAAK EAAL | <alnum 100-4096> | Meta app token
AAAAAAAAAAAAAAAAAAAAA | <escaped 80-130> | X bearer token
pina_ pinr_ | <dotted 80-600> | Pinterest token
re_ | <alnum 8>_<alnum 24> | Resend key
md- | <base64url 22> | Mandrill key
mlsn. | <hex 64> | MailerSend token
pk_ | <hex 34> | Klaviyo private key
pk_ | <alnum 6>_<hex 34> | Klaviyo account-bound key
nyk_v0_ | <alnum 64> | Nylas key
os_v2_app_ os_v2_org_ | <lowercase 100-110> | OneSignal key
pk_prod_ dk_prod_ | <uppercase 28> | Courier token
KEY0 | <uppercase 31>_<alnum 22> | Telnyx key
sec-c- | <base64 48> | PubNub secret key
tk_ | <lowercase 29> | ntfy token
dG9rO | <base64 54>= | Intercom token
kit_ | <hex 32> | Kit key | plain
eo_ | <hex 64> | EmailOctopus key
# Work, content and maps
secret_ | <alnum 43> | Notion integration secret | plain
pat | <alnum 14>.<hex 64> | Airtable token
pk_ | <digits 6-9>_<uppercase 32> | ClickUp token
ATTA | <hex 64><uppercase 8> | Trello token
lin_oauth_ | <alnum 40-64> | Linear OAuth token
lin_wh_ | <alnum 40-48> | Linear webhook secret
figu_ figr_ | <base64url 38-44> | Figma OAuth token
cnvca | <base64url 45-60> | Canva client secret
cal_live_ | <hex 32> | Cal.com key
tly- | <alnum 32> | Tally key
bb_pr_ bb_ma_ | <hex 30> | Bannerbear key
s-s4t2ud- s-s4t2af- | <hex 64> | 42 Intra client secret
dub_ | <alnum 24> | Dub key
!AQ !AR | 00D<alnum 12>*<dotted 80-120> | Salesforce access token
1000. | <hex 32>.<hex 32> | Zoho token
pat-na3- pat-ap1- | <uuid> | HubSpot regional token
tkn.v1_ | <base64 60-100> | Teamwork token
twp_ | <alnum 28> | Teamwork key
plane_api_ | <hex 32> | Plane key
n8n_api_ | <hex 80> | n8n key
wrkaus- wrkaeu- | <dotted 100-2000> | Workato token
IST.eyJ | <dotted 200-2000> | Wix key
tk.eyJ | <base64url 40-4096>.<base64url 22> | Mapbox temporary token
AAPK | <hex 32><base64url 64> | ArcGIS key
AAPTxy8BH1VEsoebNVZXo8Hur | <dotted 100-400> | ArcGIS access credential
5b3ce3597851110001cf6248 | <hex 32> | openrouteservice key
prj_live_sk_ prj_test_sk_ | <hex 40> | Radar secret key
ira_ | <lowercase 36-40> | Ipregistry key
lip_ lio_ | <alnum 20-32> | Lichess token
RGAPI- | <uuid> | Riot Games key
cfxk_ | <word 20-60> | Cfx.re server key
oauth: | <lowercase 30> | Twitch chat token | plain
live_ | <digits 8-10>_<alnum 30> | Twitch stream key | plain
msh | <hex 10>*<hex 15>p1<hex 5>jsn<hex 12> | RapidAPI key
prf_ | <alnum 32-36> | Proof key
fsq3 | <base64 43>= | Foursquare key
# New formats, and other lengths of those above, go here
.G .X .Y .D | <alnum 24-26>*<base64url 5>.<base64url 27-38> | Discord bot token | yields
.AgAB | <base64url 50-100>*<base64url 250-2000> | Microsoft Entra refresh token | yields
JQQJ9D JQQJ9H | <alnum 52>*<alnum 26-28> | Azure derived key | yields
git& | <digits 12>&<base64 86>== | Azure API Management repository key | yields
IBADANBgkqhkiG9w0BAQEFAASC | MII<base64 3>*<base64 600-4096> | RSA private key without its header | yields
IBAAKCA | MII<base64 3>*<base64 1000-4096> | PKCS #1 private key without its header | yields
MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQg | <base64 136> | P-256 private key without its header | yields
b3BlbnNzaC1rZXktdjEAAAAABG5vbmU | <base64 250-4096> | OpenSSH private key without its header | yields
.ewo | ewo<base64url 10-4096>*<base64url 10-4096>.<base64url 40-4096> | JSON Web Token with line breaks | yields
LTAI | <alnum 16> | Alibaba Cloud access key | yields
NRII- NRIQ- | <base64url 25> | New Relic insights key | yields
sb_secret_ | <base64url 32-36> | Supabase secret key | yields
phx_ | <alnum 50-60> | PostHog personal key | yields
key- | <lowercase 32> | Mailgun legacy key | yields plain
pk_ | <lowercase 34> | Klaviyo private key | yields
PRD- | <hex 8>-<hex 4>-<hex 4>-<hex 4>-<hex 4> | eBay client secret | yields
wrka- wrkajp- wrkasg- wrkaau- wrkail- | eyJ<dotted 100-2000> | Workato regional token | yields
figp_ | <base64url 40-54> | Figma plan token | yields
csa_ | <hex 30><alnum 6> | Cloudsmith key | yields
samsara_api_ | <alnum 26-32> | Samsara token | yields
mergify_application_key_ | <base64url 40-200> | Mergify key | yields
apikey_ | <hex 64> | Rainforest key | yields plain
cosmo_ | <hex 32> | WunderGraph Cosmo key | yields plain
sk-pyx- | <alnum 46-64> | pyx key | yields
rpa_ | <alnum 30> | redirect.pizza token | yields
1PRK- | <dashed 64> | 1Password recovery code | yields
thog-secret- | <hex 32> | TruffleHog Enterprise secret | yields
==: | <base64 22>*<alnum 32> | Tableau token | yields
.acc_ .acc- | <alnum 4-6>*<base64url 10-32>.<either64 60-120> | Authress access key | yields
.v1. | oaa<alnum 14>*<base64url 20-400>.<hex 64> | Airtable OAuth token | yields
na1. eu1. | <base64 100> | Fullstory key | yields
API_KEY | <uppercase 32> | Finage key | yields plain
api_ | <alnum 22>.<alnum 22> | Close key | yields plain
pri_ | <hex 32> | BestTime private key | yields
b_ | <either64 43>= | Beamer key | yields plain
sk_ sk_test_ | <uuid> | Checkout.com legacy key | yields
sk_ | <hex 32> | Clearbit or IEX Cloud secret key | yields
sk_ | <digits 4>_<digits 6>_<hex 32> | Ticket Tailor key | yields
trnsl.1.1. | <digits 8>T<digits 6>Z.<hex 16>.<hex 40> | Yandex Translate key | yields
csb_v1_ | <base64url 43> | CodeSandbox token | yields
0| 1| 2| 3| 4| 5| 6| 7| 8| 9| | <digits 14-15>*<base64url 27> | Meta app access token | yields
thingsboard.cloud/api/v1/ thingsboard.io/api/v1/ | <alnum 20> | ThingsBoard device token | yields
"""
