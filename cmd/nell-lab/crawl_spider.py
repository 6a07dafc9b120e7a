"""Scrapy's side of `nell-lab bench crawl`: fetch each site, and take every page's links and text."""

from collections.abc import Iterator

import scrapy
from scrapy.http import Response, TextResponse


class Sites(scrapy.Spider):
    name = "sites"
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 32,
        "DOWNLOAD_DELAY": 0,
        # Each of these costs time, or could reach beyond the replayed sites.
        "COOKIES_ENABLED": False,
        "HTTPPROXY_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "REDIRECT_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }

    def __init__(self, sites: str = "") -> None:
        super().__init__(start_urls=sites.split())

    def parse(self, response: Response) -> Iterator[scrapy.Request | dict[str, str]]:
        if not isinstance(response, TextResponse):
            return
        site = "/".join(response.url.split("/")[:3]) + "/"
        # This is much faster than Scrapy's LinkExtractor.
        for href in set(response.selector.root.xpath("//a/@href")):
            try:
                link = response.urljoin(href)
            except ValueError:
                continue
            if link.startswith(site) and link.endswith(".page"):
                yield scrapy.Request(link)
        yield {"url": response.url, "text": response.selector.root.xpath("string(//body)")}
