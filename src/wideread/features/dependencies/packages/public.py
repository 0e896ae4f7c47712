"""The registries, and the mirrors of them, that serve only what anyone can download."""

from collections.abc import Iterable

from wideread.features.dependencies.packages.addresses import host_of, places_of
from wideread.features.dependencies.packages.routes import PUBLIC, begins_with

# Each host is listed under its last label, and its subdomains count too. A company that also hosts private
# registries is listed by its public subdomains only.
_HOSTS = {
    "org": "npmjs pypi pythonhosted pypi.python piwheels download.pytorch data.pyg rubygems "
    "rails-assets packagist wpackagist asset-packagist packages.drupal golang maven maven.apache "
    "repository.apache oss.sonatype gradle repo.eclipse repository.jboss repo.jenkins-ci clojars "
    "npm.taobao cnpmjs",
    "com": "npmjs yarnpkg npmmirror pypi.nvidia pypi.ngc.nvidia pypi.douban pypi.doubanio gems.ruby-china "
    "mirrors.aliyun maven.aliyun mirrors.tencent mirrors.cloud.tencent mirrors.huaweicloud repo.huaweicloud "
    "mirrors.163 maven.google dl.google maven-central.storage.googleapis "
    "maven-central.storage-download.googleapis central.sonatype jcenter.bintray maven.repository.redhat",
    "io": "crates goproxy jitpack repo.spring packages.confluent",
    "cn": "goproxy rsproxy tuna.tsinghua.edu mirrors.ustc.edu mirror.sjtu.edu mirrors.sjtug.sjtu.edu "
    "mirrors.bfsu.edu",
    "coop": "gem",
}
_DOMAINS = tuple(f".{name}.{ending}" for ending, names in _HOSTS.items() for name in names.split())


def is_public(address: str, mirrors: Iterable[str] = ()) -> bool:
    """Whether the address is at a well-known public host, or at one of the user's mirrors."""
    if address == PUBLIC or f".{host_of(address)}".endswith(_DOMAINS):
        return True
    return any(begins_with(place, mirror) for mirror in mirrors for place in places_of(address))
