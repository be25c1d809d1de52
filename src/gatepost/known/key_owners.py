"""The word before `key` in a name, which tells whether the key opens anything."""

# A random value beside such a name alone is a key. Beside `spotify` or `google` it may be a public id.
GIVE_ONLY_KEYS = frozenset(
    """
    abstractapi abuseipdb abyssale accuweather adzuna aeroworkflow aimlapi airvisual alconost alegra aletheiaapi
    alienvault alphavantage ambee anthropic anyscale apacta api2cart apideck apiflash apifonica apify apilayer apimatic
    apimetrics apitemplate appfollow appoptics apptivo assemblyai atera autoklose avaza aviationstack axonaut aylien
    ayrshare bannerbear baremetrics baseten beebole besttime billomat binaryedge bitbar bitcoinaverage blazemeter
    blitapp blocknative bombbomb borgbase brandfetch brightdata browserbase browshot bscscan buddyns bulksms caflou
    calendarific calorieninjas campayn capsulecrm captaindata carboninterface cartesia censys cerebras cerebrium
    chartmogul checkvist civo clarifai clearbit clinchpad clockify cloudconvert cloudmersive cloudsight cloudsmith
    cloverly clustdoc codequiry cohere coinapi coingecko coinlayer coinlib coinmarketcap companyhub conversiontools
    convertapi countrylayer craftmypdf cryptocompare currencyapi currencyfreaks currencylayer currencyscoop currentsapi
    d7network d7networks dareboost dashscope deepai deepgram deepinfra deepl deepseek detectify detectlanguage diffbot
    diggernaut dnscheck docparser documo dovico dynalist dyspatch edenai elasticemail elevenlabs etherscan ethplorer
    everhour exchangerateapi exchangeratesapi extractorapi faceplusplus fastforex feedier fetchrss finage
    financialmodelingprep finnhub firecrawl fixerio flightapi flightlabs flightstats fxmarket geckoboard geoapify
    geocodify geocodio geoipify getgeoapi getresponse glassnode graphhopper greptile greynoise groq gtmetrix happyscribe
    helicone hellosign holidayapi humanloop hunterio hybiscus iconfinder iexapis iexcloud imagga insightly interseller
    intrinio invoiceocean ip2location ipapi ipdata ipgeolocation ipinfo ipinfodb ipqualityscore ipregistry ipstack
    jumpcloud kagi kanbantool karmacrm kickbox klipfolio knapsackpro kylas langsmith languagelayer lemlist lexigram
    linkpreview llamacloud loadmill locationiq loyverse lunchmoney madkudu mailboxlayer mailerlite mailersend mailgun
    mailjet mailmodo mailsac marketstack mavenlink meaningcloud mediastack meistertask messagebird mindmeister mistral
    mixedbread mixmax mockaroo monkeylearn moonclerk moosend moralis nasdaqdatalink nethunt neutrinoapi neverbounce
    newsapi newscatcher nftport nicereply novita nozbe nuclia numverify nutritionix omdb omnisend onepagecrm onfleet
    oopspam openai opencage opencagedata openrouter openuv openweather openweathermap opsgenie owm oxylabs packagecloud
    pandadoc pandascore paralleldots parsehub parseur partnerstack pdflayer pdfshift peopledatalabs pepipost pexels
    photoroom pinecone pivotaltracker pixabay polygonscan positionstack postageapp prodpad promptlayer proxycrawl
    pushbullet pyowm quandl qubole rapidapi rawg rebrandly reka repairshopr restpack ritekit roboflow rocketreach
    rockset route4me runscope salesblink salesflare salesmate sambanova scrapeowl scraperapi scraperbox scrapestack
    scrapfly scrapingant scrapingbee screenshotapi screenshotlayer searchapi securitytrails selectpdf sendgrid
    sendinblue serpapi serper serphouse serpstack sheety shipday shipengine shodan shotstack signaturit signupgenius
    sigopt siliconflow simfin siteleaf skrapp skybiometry smartystreets sparkpost spoonacular sportmonks sslmate
    stabilityai statuscake stockdata storecove stormglass stripo surveysparrow tallyfy tavily taxjar teamgate telnyx
    testingbot textmagic theoddsapi thousandeyes tickettailor tiingo timecamp timezoneapi tinify tmetric togetherai
    tomorrowio tradier travelpayouts twelvedata tyntec uclassify upcdatabase uplead upstage uptimerobot urlscan
    userstack vatlayer vbout vectara verimail veriphone versioneye virustotal visualcrossing voicegain voyageai vpnapi
    vultr wakatime walkscore weatherapi weatherbit weatherstack whoxy wolframalpha worldcoinindex worldweather wrike
    youneedabudget yousign zenkit zenrows zenscrape zenserp zerobounce zhipu zipcodeapi zipcodebase zyte
    """.split()  # noqa: SIM905
)
# Services that give out keys. None is also an everyday word of programming, as Render, Segment and Linear are.
VENDORS = GIVE_ONLY_KEYS.union(
    """
    ably activecampaign adafruit adobe adyen aftership agora aikido airbrake airship airtable aiven akamai alchemy
    algolia alibaba aliyun alpaca amadeus amplitude anypoint apollo appcenter appcues appsflyer appwrite artifactory
    asaas asana atlassian audd authress autodesk azuresearch backblaze baidu bamboohr bedrock betterstack binance bing
    bitbucket bitfinex bitly bitmex bitrise bitstamp bittrex bitwarden blynk braintree braintrust brave brevo
    browserstack budibase bugherd bugsnag buildkite buttercms bybit calcom calendly canva cashfree caspio chargebee
    chatfuel chatgpt checkly circleci claude clerk clickhouse clicksend clickup clojars cloudflare cloudimage cloudinary
    cockroachlabs coda codacy codeclimate codecov codemagic coinbase configcat confluent contentful convertkit couchbase
    coveralls crowdin currencycloud customerio dailyco databento databox databricks datadog datastax dd deribit devcycle
    devin digitalocean discord disqus dockerhub docusign doppler dotdigital droneci dropbox duffel dwolla dynatrace
    easypost ebay edamam endorlabs etsy eventbrite exa exoscale facebook fal fastly fcm fibery figma finicity fireworks
    fivetran fleetbase flexport flickr flutterwave flyio formio foursquare frameio fred freemius freshbooks freshdesk
    freshservice fullstory gandi gemini gengo giphy gitea github gitlab gitter gmaps gocardless godaddy google gorgias
    gpt grafana graphcms greenhouse grok gumroad gyazo hasura helpcrunch helpscout heroku hetzner heygen hf highnote
    hightouch hiveage honeycomb hubspot huggingface hunter huobi hyperbolic hypertrack ibm imagekit imgur influxdb
    infomaniak infracost infura instamojo intercom iterable jenkins jfrog jina jira jotform kaggle kimi klaviyo kraken
    kucoin langchain langfuse larksuite lastfm launchdarkly leadfeeder lemonsqueezy lichess linkedin linode litellm
    liveagent livekit livestorm llm lob logdna loggly loginradius logz logzio lokalise looker luno magicbell mailchimp
    mailtrap mandrill mapbox mapquest mattermost maxmind meili meilisearch meraki mergify metabase mezmo midtrans
    minimax minio miro mixpanel mollie moonshot mouser namecheap nasa nebius neondb netcore netlify netsuite newrelic
    nexmo ngrok nightfall notion novu npm nuget nvidia nylas nytimes oanda octopusdeploy okta okx ollama onelogin
    onesignal onfido opensea optimizely ovh paddle pagarme pagerduty paperform papertrail pastebin paymongo paypal
    paystack pd percy perplexity pganalyze pinata pingdom pinterest pipedream pipedrive plaid planetscale plivo podio
    poloniex polymarket porkbun portainer posthog postman postmark pubnub pulumi pusher pushover pypi qase qdrant
    qualaroo quickbooks qwen radarr razorpay recaptcha recurly reddit replicate resend ringcentral riot rollbar rootly
    rubygems runpod salesforce samsara sanity sauce saucelabs scaleway scalingo scalr semgrep sendbird sentry serp
    settlemint shippo shipstation shopify shutterstock signalwire sinch slack smartsheet smooch smtp snipcart snowflake
    snyk sonarcloud sonarqube sonarr sourcegraph splunk spotify squarespace stability stackhawk statuspage steam
    stitchdata storyblok strapi strava stytch sumologic supabase surveymonkey survicate swiftype tableau tailscale tatum
    telegram tencent thingsboard thinkific ticketmaster tmdb todoist together toggl tomtom transferwise travis trello
    truenas twitch twitter typeform typesense typetalk ubidots unkey unsplash upcloud uploadcare upstash vapi vercel
    vimeo voiceflow vonage voyage wandb wasabi weaviate webex webflow wechat wepay wistia wolfram woocommerce workato
    workos xai xendit xero yandex yelp ynab youtube zapier zendesk zeplin zerotier zoho zotero zulip zuplo
    """.split()  # noqa: SIM905
)
# Under any heading these hold a digest. Lockfiles have thousands of them.
NO_SECRET_FIELDS = frozenset(
    ("checksum", "integrity", "hash", "sha256", "rev", "revision", "resolved", "narhash", "contenthash", "commit")
)
# Such a key finds, sorts or names something, or is meant to be seen.
OPENS_NOTHING = frozenset(
    """
    a action active actual address aggregate annotation anon answer archive array article artifact asset attr attribute
    blob block body branch bucket build business by cache cached call candidate category cell change channel chart check
    checksum child chunk code collection column command comment commit compare component composite config conflict
    container content context conversation correlation current cursor customer data dedup dedupe deduplication
    default delete dependency dest destination dict diff digest dimension distribution doc document edge element empty
    end entity entry enum error event exchange expand expected experiment external fact feature field file filter
    fingerprint first flag folder foreign form from get given graph group grouping guid has hash head header history
    host hot id idempotence idempotency identity image import index info inner input instance instrumentation invalid
    issue item job join json kms label lang language last layer layout leaf left line link list locale localization
    location lock log lookup map marker match max media member memo menu merge message meta metadata metric min missing
    modal model module msg name namespace natural nav new next node note object of old on operation option order
    original other outer output package page pair param parameter parent partition path peer photo plan plugin post pref
    preference prefix prev previous primary process product profile project prop property query question queue range
    record redis ref reference reg region registry relation remote render report request resource response result right
    role route row rule run s scan schema scope search section segment selected selection sequence series
    setting settings shard sheet shortcut site slot snapshot sort source span spreadsheet start state step store string
    style sub subject surrogate tab table tag target task template text the theme thread thumbnail tile time title to
    topic trace track transaction translation tree type ui uninstall unique upload url uuid value variant variation
    verification verify verifying version video view websocket widget window workflow
    """.split()  # noqa: SIM905
)
