"""The word before `key` in a name, which tells whether the key opens anything."""

# A random value beside such a name alone is a key. Beside `spotify` or `google` it may be a public id.
GIVE_ONLY_KEYS = frozenset(
    """
    abuseipdb accuweather alphavantage anthropic anyscale apify apilayer assemblyai baseten binaryedge browserbase
    bscscan cartesia censys cerebras clarifai clearbit clockify cohere coingecko coinmarketcap currencylayer dashscope
    deepgram deepinfra deepl deepseek diffbot elevenlabs etherscan finnhub firecrawl geoapify greynoise groq helicone
    ipdata ipgeolocation ipinfo ipstack langsmith locationiq mailgun mediastack mistral moralis newsapi numverify omdb
    openai opencage openrouter openweather openweathermap opsgenie owm pexels pinecone pixabay polygonscan
    positionstack pushbullet rapidapi roboflow sambanova scraperapi scrapfly scrapingbee securitytrails sendgrid
    serpapi serper shodan sparkpost tavily telnyx togetherai twelvedata urlscan virustotal weatherapi weatherbit
    weatherstack zenrows zerobounce zhipu
    """.split()  # noqa: SIM905
)
# Services that give out keys. None is also an everyday word of programming, as Render, Segment and Linear are.
VENDORS = GIVE_ONLY_KEYS.union(
    """
    ably activecampaign adafruit adobe adyen aftership agora airbrake airtable aiven akamai alchemy algolia alibaba
    aliyun alpaca amadeus amplitude apollo appcenter appsflyer appwrite artifactory asana atlassian azuresearch
    backblaze baidu bamboohr bedrock binance bing bitbucket bitfinex bitly bitmex bitrise bitstamp bittrex braintree
    brave brevo brightdata browserstack bugsnag buildkite bybit calcom calendly chargebee chartmogul chatgpt circleci
    claude clerk clicksend clickup cloudconvert cloudflare cloudinary cloudsmith codacy codeclimate codecov coinbase
    confluent contentful convertkit coveralls crowdin customerio databento databricks datadog dd deribit digitalocean
    discord dockerhub docusign doppler dropbox duffel dwolla dynatrace easypost ebay etsy exa facebook fal fastly fcm
    figma fireworks fivetran flickr flutterwave foursquare fred freshbooks freshdesk freshservice gandi gemini
    getresponse giphy gitea github gitlab gmaps gocardless godaddy google gorgias gpt grafana greenhouse grok gumroad
    heroku hetzner heygen hf hightouch honeycomb hubspot huggingface hunter huobi hyperbolic ibm imagekit imgur infura
    intercom iterable jenkins jfrog jina jira jotform kaggle kimi klaviyo kraken kucoin langchain langfuse lastfm
    launchdarkly lemonsqueezy linkedin linode litellm livekit llm lob logdna loggly logzio lokalise mailchimp
    mailerlite mailersend mailjet mailtrap mandrill mapbox mapquest maxmind meili meilisearch meraki messagebird mezmo
    minimax minio mixpanel mollie moonshot mouser namecheap nasa nebius netlify netsuite newrelic nexmo ngrok notion
    novu npm nuget nvidia nylas oanda okta okx ollama onesignal opensea ovh paddle pagerduty pandadoc papertrail
    pastebin paypal paystack percy perplexity pingdom pipedrive plaid planetscale plivo porkbun posthog postman
    postmark pubnub pulumi pusher pushover pypi qdrant quandl quickbooks qwen radarr razorpay recurly reddit replicate
    resend riot rollbar rubygems runpod salesforce sanity sauce saucelabs scaleway semgrep sendbird sendinblue sentry
    serp shipengine shippo shipstation shopify slack smartsheet smtp snowflake snyk sonarcloud sonarqube sonarr splunk
    spotify stability statuspage steam storyblok strapi strava stytch sumologic supabase surveymonkey tailscale taxjar
    telegram tencent tiingo tinify tmdb todoist together toggl tomtom travis trello twitch twitter typeform typesense
    unsplash uploadcare upstash uptimerobot vapi vercel vimeo vonage voyage vultr wakatime wandb wasabi weaviate
    webflow wechat wolfram woocommerce workos xai xendit xero yandex yelp youtube zapier zendesk zerotier zoho zotero
    """.split()  # noqa: SIM905
)
# Such a key finds, sorts or names something, or is meant to be seen.
OPENS_NOTHING = frozenset(
    """
    a action active actual address aggregate anon annotation answer archive array article artifact asset attr attribute
    blob block body branch bucket build business by cache cached call candidate category cell change channel chart
    check checksum child chunk code collection column command comment commit compare component composite config
    conflict container content context conversation cookie correlation current cursor customer data dedup dedupe
    deduplication default delete dependency dest destination dict diff digest dimension distribution doc document edge
    element empty end entity entry enum error event exchange expand expected experiment external fact feature field
    file filter fingerprint first flag folder foreign form from get given graph group grouping guid has hash head
    header history host hot id idempotence idempotency identity image import index info inner input instance
    instrumentation invalid issue item job join json kms label lang language last layer layout leaf left line link
    list locale localization location lock log lookup map marker match max media member memo menu merge message meta
    metadata metric min missing modal model module msg name namespace natural nav new next node note object of old on
    operation option order original other outer output package page pair param parameter parent partition path peer
    photo plan plugin post pref preference prefix prev previous primary process product profile project prop property
    query question queue range record redis ref reference reg region registry relation remote render report request
    resource response result right role route routing row rule run s scan schema scope search section segment
    selected selection sequence series setting settings shard sheet shortcut site slot snapshot sort source span
    spreadsheet start state step store string style sub subject surrogate tab table tag target task template text the
    theme thread thumbnail tile time title to topic trace track transaction translation tree type ui uninstall unique
    upload url uuid value variant variation verification verify verifying version video view websocket widget window
    workflow
    """.split()  # noqa: SIM905
)
