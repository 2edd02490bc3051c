//! The routes, and the OpenAPI document that is generated from them.

mod analysis;
mod backup;
mod book;
mod characters;
mod coach;
mod download;
mod games;
mod parameters;
mod status;
mod studies;

use std::sync::Arc;

use axum::http::{Method, StatusCode, Uri};
use axum::routing::get;
use axum::{Json, Router, middleware};
use kifune_app::ApiError;
use kifune_app::http::wrong_method;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::download::LOSSES;
use crate::assets;
use crate::error::HttpError;
use crate::guard::{self, Guard};
use crate::service::Service;

type Reply<T> = Result<Json<T>, HttpError>;
type Created<T> = Result<(StatusCode, Json<T>), HttpError>;

#[derive(OpenApi)]
#[openapi(
    info(title = "Kifune", description = "Play and analyse gomoku, renju, caro and Hex."),
    components(schemas(analysis::LiveMessage, ApiError)),
    security((), ("token" = [])),
)]
struct Description;

fn api() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(status::health))
        .routes(routes!(characters::default))
        .routes(routes!(characters::list, characters::add))
        .routes(routes!(characters::show, characters::remove))
        .routes(routes!(games::create, games::list))
        .routes(routes!(games::export_all))
        .routes(routes!(games::show, games::delete))
        .routes(routes!(games::export))
        .routes(routes!(games::play))
        .routes(routes!(games::reply))
        .routes(routes!(games::choose))
        .routes(routes!(games::take_back))
        .routes(routes!(games::resign))
        .routes(routes!(games::rematch))
        .routes(routes!(analysis::analyse))
        .routes(routes!(analysis::live))
        .routes(routes!(analysis::why_not))
        .routes(routes!(analysis::defences))
        .routes(routes!(analysis::fifth_moves))
        .routes(routes!(analysis::balance))
        .routes(routes!(analysis::solve))
        .routes(routes!(analysis::eval))
        .routes(routes!(analysis::forbidden))
        .routes(routes!(analysis::connections))
        .routes(routes!(analysis::review))
        .routes(routes!(book::look_up))
        .routes(routes!(book::comment))
        .routes(routes!(book::games))
        .routes(routes!(book::game))
        .routes(routes!(book::study))
        .routes(routes!(book::import))
        .merge(coach::routes())
        .routes(routes!(studies::describe))
        .routes(routes!(studies::create, studies::list))
        .routes(routes!(studies::import))
        .routes(routes!(studies::show, studies::delete))
        .routes(routes!(studies::edit))
        .routes(routes!(studies::undo))
        .routes(routes!(studies::review))
        .routes(routes!(studies::export))
        .routes(routes!(backup::backup, backup::restore))
}

/// What `/api/openapi.json` serves.
pub fn openapi() -> openapi::OpenApi {
    let mut document = api().into_openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let content = Content::new(Some(Ref::from_schema_name("ApiError")));
    let refused = Response::builder().description("Refused; nothing has changed.");
    let refused = refused.content("application/json", content).build();
    for path in document.paths.paths.values_mut() {
        for route in [&mut path.get, &mut path.post, &mut path.put, &mut path.delete] {
            let Some(route) = route else { continue };
            route.responses.responses.insert("4XX".to_owned(), refused.clone().into());
        }
    }
    document
}

pub fn router(service: Arc<Service>, guard: Guard) -> Router {
    Router::from(api())
        .route("/api/openapi.json", get(async || Json(openapi())))
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            HttpError::from(wrong_method(method.as_str(), uri.path()))
        })
        .fallback(assets::serve)
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::protect))
        .with_state(service)
}
