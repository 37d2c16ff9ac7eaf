# The files are final, and the runtime's libraries are private to it.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio

Name: @PACKAGE@
Version: @VERSION@
Release: 1
Summary: @SUMMARY@
License: Apache-2.0
AutoReqProv: no
Requires: libc.so.6()(64bit), libstdc++.so.6()(64bit), libz.so.1()(64bit)
@NEEDS@

%description
Tailrace keeps databases in step. This package has a Java runtime of its own.

%install
cp -a "@ROOT@/." "%{buildroot}"

@SCRIPTS@

%files
%defattr(-,root,root,-)
%dir /opt/tailrace
/opt/tailrace/@NOUN@
@FILES@
